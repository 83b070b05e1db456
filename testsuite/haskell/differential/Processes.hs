-- unix and process, where they rely on the runtime.
import Control.Concurrent
import Control.Exception
import Control.Monad
import System.Exit
import System.IO
import System.Mem
import System.Posix
import System.Process
import System.Timeout

runChild :: IO ()
runChild = do
  count <- newEmptyMVar
  _ <- forkOn 1 (performGC >> getNumCapabilities >>= putMVar count)
  takeMVar count >>= exitWith . ExitFailure

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  gate <- newEmptyMVar
  printed <- newEmptyMVar
  _ <- forkIO ((readMVar gate >> putStrLn "the other thread" >> putMVar printed ()) `onException` putStrLn "a handler ran")
  yield
  child <- forkProcess $ do
    putMVar gate ()
    threadDelay 10000
    done <- newEmptyMVar
    _ <- forkIO (putMVar done "a thread of the child")
    takeMVar done >>= putStr >> putStr "\n" >> exitWith (ExitFailure 3)
  getProcessStatus True False child >>= print
  forkProcess (hSetBuffering stdout (BlockBuffering Nothing) >> putStrLn "flushed") >>= getProcessStatus True False >>= print
  finished <- newEmptyMVar
  forM_ [forkOn 1, forkOS] $ \fork -> do
    _ <- fork (forkProcess runChild >>= getProcessStatus True False >>= putMVar finished)
    takeMVar finished >>= print
  putMVar gate () >> takeMVar printed

  readProcess "tr" ["a-z", "A-Z"] "through a pipe\n" >>= putStr
  sleeper <- spawnProcess "sleep" ["100"]
  timeout 50000 (waitForProcess sleeper) >>= print
  terminateProcess sleeper >> waitForProcess sleeper >>= print

  received <- newEmptyMVar
  void (installHandler sigUSR1 (CatchInfoOnce (putMVar received . siginfoSignal)) Nothing)
  raiseSignal sigUSR1 >> takeMVar received >>= print . (== sigUSR1)
