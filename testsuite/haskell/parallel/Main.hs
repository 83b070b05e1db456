{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- Each mode is one case of ../parallel.t, and prints the same on GHC's threaded runtime.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Data.Maybe (isJust)
import Foreign hiding (void)
import Foreign.C
import GHC.Conc
import GHC.Event (getSystemEventManager)
import GHC.Exts (seq#, spark#)
import GHC.IO (IO (..))
import GHC.RTS.Flags
import System.Environment
import System.IO
import System.IO.Unsafe
import System.Mem
import System.Timeout

foreign import ccall unsafe "set_local" setLocal :: CInt -> IO ()
foreign import ccall unsafe "get_local" getLocal :: IO CInt
foreign import ccall safe "wait_for_gate" waitForGate :: IO ()
foreign import ccall unsafe "count_waiters" countWaiters :: IO CInt
foreign import ccall unsafe "open_gate" openGate :: IO ()
foreign import ccall safe "call_from_os_threads" callFromOsThreads :: FunPtr (CInt -> IO CInt) -> IO CInt
foreign import ccall safe "apply_from_os_threads" applyFromOsThreads :: StablePtr (Int -> IO Int) -> IO CInt
foreign import ccall safe "free_from_os_threads" freeFromOsThreads :: Ptr (StablePtr Int) -> CInt -> IO ()
foreign import ccall safe "hs_free_fun_ptr" freeInSafeCall :: FunPtr a -> IO ()
foreign import ccall "wrapper" wrap :: (CInt -> IO CInt) -> IO (FunPtr (CInt -> IO CInt))

-- | Starts an action with the given fork function, and returns an action that waits for its result.
startWith :: (IO () -> IO ThreadId) -> IO a -> IO (IO a)
startWith fork action = do
  result <- newEmptyMVar
  _ <- fork (try action >>= putMVar result)
  pure (takeMVar result >>= either (\exception -> throwIO (exception :: SomeException)) pure)

-- | Runs four threads, which are spread over the capabilities.
runWorkers :: (Int -> IO a) -> IO [a]
runWorkers action = forM [0 .. 3] (\index -> startWith (forkOn index) (action index)) >>= sequence

-- | The second value waits for the first, so only a spark can evaluate the first in time.
checkSpark :: (Int -> Int -> IO Int) -> IO ()
checkSpark combine = do
  evaluator <- newEmptyMVar
  first <- unsafeInterleaveIO (1 <$ (myThreadId >>= putMVar evaluator))
  second <- unsafeInterleaveIO (2 <$ readMVar evaluator)
  total <- combine first second
  isOtherThread <- (/=) <$> myThreadId <*> readMVar evaluator
  print (total, isOtherThread)
{-# INLINE checkSpark #-}

countCalls :: Int -> Int
countCalls n
  | n < 2 = 1
  | otherwise = left `par` right `pseq` left + right + 1
  where (left, right) = (countCalls (n - 1), countCalls (n - 2))

-- | The thunks are local, so the optimiser sees that both are demanded.
addInParallel :: MVar ThreadId -> Int
addInParallel evaluator = first `par` second `pseq` first + second
  where
    first = unsafeDupablePerformIO (1 <$ (myThreadId >>= putMVar evaluator))
    second = unsafeDupablePerformIO (2 <$ readMVar evaluator)
{-# NOINLINE addInParallel #-}

runMode :: String -> IO ()
runMode "capabilities" = do
  print (rtsSupportsBoundThreads, numCapabilities)
  getParFlags >>= print . nCapabilities
  getNumProcessors >>= print . (>= 1)
  forM_ [2, 4, 1, 3] $ \count -> do
    setNumCapabilities count
    getNumCapabilities >>= print
    runWorkers (\_ -> yield >> myThreadId >>= threadCapability) >>= print
    runWorkers (\_ -> isJust <$> getSystemEventManager) >>= print
runMode "sparks" = do
  checkSpark (\first second -> evaluate (first `par` second `pseq` first + second))
  checkSpark (\first second -> IO (spark# first) >>= \sparked -> (+ sparked) <$> IO (seq# second))
  evaluator <- newEmptyMVar
  print (addInParallel evaluator)
  (/=) <$> myThreadId <*> readMVar evaluator >>= print
  print (countCalls 25)
  runSparks >> numSparks >>= print
runMode "bound" = do
  let keepLocal value = setLocal value >> replicateM 200 (yield >> threadDelay 1 >> getLocal) >>= pure . all (== value)
  mapM (startWith forkOS . keepLocal) [1 .. 4] >>= sequence >>= print
  runInBoundThread ((,) <$> isCurrentThreadBound <*> keepLocal 5) >>= print
  join (startWith forkIO isCurrentThreadBound) >>= print
  join (startWith forkOS ((,) <$> isCurrentThreadBound <*> runInUnboundThread isCurrentThreadBound)) >>= print
  mask_ (join (startWith forkOS getMaskingState)) >>= print
  mask_ (join (startWith (\action -> forkOSWithUnmask (\unmask -> unmask action)) getMaskingState)) >>= print
  try (runInBoundThread (throwIO Overflow)) >>= \outcome -> print (outcome :: Either ArithException ())
  timeout 1000 (runInBoundThread (threadDelay 60000000)) >>= print
runMode "blocking" = do
  waiters <- replicateM 3 (startWith forkIO waitForGate)
  let waitForWaiters = countWaiters >>= \count -> when (count < 4) (threadDelay 100 >> waitForWaiters)
  _ <- forkIO (waitForWaiters >> performGC >> openGate)
  waitForGate >> sequence_ waiters >> putStrLn "released"
runMode "callbacks" = do
  callback <- wrap $ \value -> do
    threadDelay 1 >> performMinorGC
    isBound <- isCurrentThreadBound
    local <- getLocal
    pure (if isBound && local == value then value else -1000)
  callFromOsThreads callback >>= print
  freeInSafeCall callback
  newStablePtr (\n -> yield >> if odd n then throwIO Overflow else pure n) >>= applyFromOsThreads >>= print
  stables <- mapM newStablePtr [1 .. 4000]
  waitForChurn <- startWith forkIO (forM_ [1 .. 100000 :: Int] (newStablePtr >=> freeStablePtr))
  withArrayLen stables (\count array -> freeFromOsThreads array (fromIntegral count))
  waitForChurn
runMode "counters" = do
  (mvar, tvar, reference) <- (,,) <$> newMVar (0 :: Int) <*> newTVarIO (0 :: Int) <*> newIORef (0 :: Int)
  _ <- runWorkers $ \_ -> replicateM_ 20000 $ do
    modifyMVar_ mvar (evaluate . (+ 1))
    atomically (readTVar tvar >>= \count -> writeTVar tvar $! count + 1)
    atomicModifyIORef' reference (\count -> (count + 1, ()))
  (,,) <$> readMVar mvar <*> readTVarIO tvar <*> readIORef reference >>= print
runMode "thunks" = do
  effectCount <- newIORef (0 :: Int)
  let values = [unsafePerformIO (atomicModifyIORef' effectCount (\count -> (count + 1, n))) | n <- [1 .. 100000 :: Int]]
  -- GHC may evaluate a cell of the list twice, and so create two thunks for one element.
  _ <- evaluate (length values)
  runWorkers (\_ -> foldM (\total value -> evaluate (total + value)) 0 values) >>= print
  readIORef effectCount >>= print
runMode "process" = do
  -- A file can be opened for writing only if all of its read locks have been released.
  forM_ [0 .. 3 :: Int] (\index -> writeFile (show index) "")
  _ <- runWorkers $ \index -> forM_ [1 .. 1000] $ \count ->
    withFile (show ((index + count) `mod` 4)) ReadMode (const (pure ()))
  forM_ [0 .. 3 :: Int] (\index -> writeFile (show index) "")
  putStrLn "unlocked"
runMode "arguments" = do
  counts <- runWorkers $ \index -> replicateM 1000 (withArgs [show index] (length <$> getArgs))
  print (all (== 1) (concat counts))
runMode mode = fail ("unknown mode " ++ mode)

main :: IO ()
main = getArgs >>= runMode . head
