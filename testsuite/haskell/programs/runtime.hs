-- The runtime services that base uses.
import Control.Concurrent
import Control.Exception
import Data.Dynamic (toDyn)
import Data.IORef
import Foreign.C
import Foreign.Marshal.Alloc (mallocBytes)
import Foreign.Ptr
import GHC.Conc.Signal (setHandler)
import System.Environment
import System.IO
import System.IO.Error (isAlreadyInUseError, isFullError)
import System.Mem
import System.Timeout

foreign import ccall unsafe stg_sig_install :: CInt -> CInt -> Ptr () -> IO CInt
foreign import ccall unsafe raise :: CInt -> IO CInt

main :: IO ()
main = do
  withArgs ["a", "b c"] getArgs >>= print
  getArgs >>= print
  try (threadWaitRead 999) >>= putStrLn . either (\e -> show (e :: IOException)) show

  withFile "file" WriteMode $ \_ -> try (openFile "file" ReadMode) >>= print . either isAlreadyInUseError (const False)
  withFile "file" ReadMode $ \_ -> withFile "file" ReadMode hIsEOF >>= print

  timeout 1000 (threadDelay 60000000) >>= print
  timeout 1000 (evaluate (length (show (product [1 :: Integer ..])))) >>= print
  try (newEmptyMVar >>= takeMVar) >>= putStrLn . either (\e -> show (e :: BlockedIndefinitelyOnMVar)) id

  done <- newEmptyMVar
  _ <- newIORef () >>= (`mkWeakIORef` putMVar done "finalised")
  performGC
  takeMVar done >>= putStrLn

  let userSignal = 10
      catchIt = -4
  _ <- setHandler userSignal (Just (\_ -> putMVar done "signalled", toDyn ()))
  _ <- stg_sig_install userSignal catchIt nullPtr
  _ <- raise userSignal
  takeMVar done >>= putStrLn
  try (mallocBytes (2 ^ (60 :: Int))) >>= print . either isFullError (\p -> const False (p :: Ptr ()))
  putStr "flushed at exit\n"
