{-# LANGUAGE GHCForeignImportPrim, MagicHash, RankNTypes, UnboxedTuples, UnliftedFFITypes #-}

-- | The functions of base that otherwise need GHC's threaded runtime: exporter/Replacement.hs.
module Reprise.Threaded
  ( rtsSupportsBoundThreads, forkOS, forkOSWithUnmask, runInBoundThread
  , registerDelay, getSystemTimerManager, getSystemEventManager
  , waitForPoll, waitForDescriptor
  ) where

import Control.Concurrent
  (ThreadId, forkIO, forkIOWithUnmask, isCurrentThreadBound, killThread, newEmptyMVar, putMVar, takeMVar, tryPutMVar)
import Control.Exception (SomeException, bracket, catch, mask, throwIO, throwTo, try)
import Control.Monad (forM, unless, void)
import Foreign (Ptr, peekByteOff, (.&.))
import Foreign.C (CInt, CShort)
import GHC.Conc (TVar, atomically, ensureIOManagerIsRunning, ioManagerCapabilitiesChanged, newTVarIO, writeTVar)
import GHC.Event (EventManager, TimerManager)
import qualified GHC.Event as Event
import GHC.Exts (Addr#, Int (..), Int#, Ptr (..), RealWorld, State#, delay#, isTrue#, waitRead#, waitWrite#)
import GHC.IO (IO (..), unsafeUnmask)

rtsSupportsBoundThreads :: Bool
rtsSupportsBoundThreads = True

foreign import prim "reprise_bindThread" bindThread# :: State# RealWorld -> (# State# RealWorld, Int# #)

bindThread :: IO ()
bindThread = do
  isBound <- IO (\s -> case bindThread# s of (# s', result #) -> (# s', isTrue# result #))
  unless isBound (fail "Cannot create OS thread.")

forkOS :: IO () -> IO ThreadId
forkOS action = forkIO (bindThread >> action)

forkOSWithUnmask :: ((forall a. IO a -> IO a) -> IO ()) -> IO ThreadId
forkOSWithUnmask action = forkOS (action unsafeUnmask)

-- | Forwards asynchronous exceptions, so that the main thread, which is not bound, stays interruptible.
runInBoundThread :: IO a -> IO a
runInBoundThread action = isCurrentThreadBound >>= \isBound -> if isBound then action else mask $ \restore -> do
  outcome <- newEmptyMVar
  thread <- forkIO (try (bindThread >> restore action) >>= putMVar outcome)
  let wait = takeMVar outcome `catch` \exception -> throwTo thread (exception :: SomeException) >> wait
  wait >>= either (\exception -> throwIO (exception :: SomeException)) pure

registerDelay :: Int -> IO (TVar Bool)
registerDelay microseconds = do
  expired <- newTVarIO False
  expired <$ forkIOWithUnmask (\unmask -> unmask (delay microseconds) >> atomically (writeTVar expired True))

-- | Base's own managers start on first use. The runtime's timers and descriptors do not need them.
getSystemTimerManager :: IO TimerManager
getSystemTimerManager = ensureIOManagerIsRunning >> Event.getSystemTimerManager

-- | Each capability has a manager, and @setNumCapabilities@ does not start the new ones.
getSystemEventManager :: IO (Maybe EventManager)
getSystemEventManager = ensureIOManagerIsRunning >> ioManagerCapabilitiesChanged >> Event.getSystemEventManager

delay, waitRead, waitWrite :: Int -> IO ()
delay (I# microseconds) = IO (\s -> (# delay# microseconds s, () #))
waitRead (I# descriptor) = IO (\s -> (# waitRead# descriptor s, () #))
waitWrite (I# descriptor) = IO (\s -> (# waitWrite# descriptor s, () #))

-- | Blocks until one of the actions ends, or the timeout does unless it is negative.
waitForAny :: Int -> [IO ()] -> IO ()
waitForAny milliseconds actions = do
  done <- newEmptyMVar
  let start action = forkIOWithUnmask $ \unmask ->
        (try (unmask action) :: IO (Either SomeException ())) >> void (tryPutMVar done ())
      timer = [delay (milliseconds * 1000) | milliseconds >= 0]
  bracket (mapM start (timer ++ actions)) (mapM_ killThread) (const (takeMVar done))

waitForDescriptor :: Int# -> Int# -> IO ()
waitForDescriptor descriptor milliseconds = waitForAny (I# milliseconds) [waitRead (I# descriptor)]

-- | Takes the arguments of @poll@. A @struct pollfd@ has 8 bytes, with the events at offset 4.
waitForPoll :: Addr# -> Int# -> Int# -> IO ()
waitForPoll entries count milliseconds = do
  waits <- forM [0, 8 .. 8 * (I# count - 1)] $ \offset -> do
    descriptor <- peekByteOff (Ptr entries :: Ptr ()) offset :: IO CInt
    events <- peekByteOff (Ptr entries :: Ptr ()) (offset + 4) :: IO CShort
    pure [ wait (fromIntegral descriptor)
         | descriptor >= 0, (bit, wait) <- [(pollIn, waitRead), (pollOut, waitWrite)], events .&. bit /= 0 ]
  waitForAny (I# milliseconds) (concat waits)
  where (pollIn, pollOut) = (1, 4)
