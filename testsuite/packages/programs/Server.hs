-- | Answers each request with its path and its body. It prints its port, and ends on a line of input.
module Main (main) where

import qualified Data.ByteString.Lazy as Lazy
import Network.HTTP.Types (hContentLength, status200)
import Network.Wai (Application, rawPathInfo, responseLBS, strictRequestBody)
import Network.Wai.Handler.Warp (withApplication)
import Data.String (fromString)
import System.IO (hFlush, stdout)

echo :: Application
echo request respond = do
  body <- Lazy.append (Lazy.fromStrict (rawPathInfo request)) <$> strictRequestBody request
  respond (responseLBS status200 [(hContentLength, fromString (show (Lazy.length body)))] body)

main :: IO ()
main = withApplication (pure echo) $ \port -> print port >> hFlush stdout >> () <$ getLine
