{-# LANGUAGE OverloadedStrings #-}

-- | Usage: warp-client PORT CONNECTIONS REQUESTS. Prints how many requests got the right answer.
module Main (main) where

import Control.Concurrent.Async (forConcurrently)
import Control.Exception (bracket)
import Control.Monad (forM)
import qualified Data.ByteString.Char8 as Bytes
import Network.Socket
import Network.Socket.ByteString (recv, sendAll)
import System.Environment (getArgs)

-- | Reads until the end of the body, or of the connection.
receiveResponse :: Socket -> Int -> Bytes.ByteString -> IO (Bytes.ByteString, Bytes.ByteString)
receiveResponse connection bodyLength received
  | Bytes.length rest >= 4 + bodyLength = pure (header, Bytes.drop 4 rest)
  | otherwise = recv connection 65536 >>= \more ->
      if Bytes.null more then pure (header, "") else receiveResponse connection bodyLength (received <> more)
  where (header, rest) = Bytes.breakSubstring "\r\n\r\n" received

sendRequest :: Socket -> Int -> Int -> IO Bool
sendRequest connection client index = do
  let path = Bytes.pack ('/' : show client ++ '/' : show index)
      body = Bytes.replicate (index * 37 `mod` 9000) 'x'
  sendAll connection $ Bytes.concat
    ["POST ", path, " HTTP/1.1\r\nHost: localhost\r\nContent-Length: ", Bytes.pack (show (Bytes.length body)), "\r\n\r\n", body]
  (header, answer) <- receiveResponse connection (Bytes.length (path <> body)) ""
  pure ("HTTP/1.1 200 " `Bytes.isPrefixOf` header && answer == path <> body)

main :: IO ()
main = do
  [port, connectionCount, requestCount] <- map read <$> getArgs
  results <- forConcurrently [1 .. connectionCount] $ \client ->
    bracket (socket AF_INET Stream defaultProtocol) close $ \connection -> do
      connect connection (SockAddrInet (fromIntegral port) (tupleToHostAddress (127, 0, 0, 1)))
      forM [1 .. requestCount] (sendRequest connection client)
  print (length (filter id (concat results)))
