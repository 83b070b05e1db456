{-# LANGUAGE MagicHash, StaticPointers, UnboxedTuples, UnliftedFFITypes #-}
{-# OPTIONS_GHC -with-rtsopts=-K64m #-}
-- The services of GHC's runtime that packages use.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.List (sort)
import Foreign
import Foreign.C
import GHC.Conc
import GHC.Event (getSystemTimerManager, registerTimeout)
import GHC.Exts
import GHC.IO (IO (..))
import GHC.RTS.Flags
import GHC.StaticPtr
import System.Mem

foreign import ccall unsafe "put_from_os_thread" putFromOsThread :: StablePtr PrimMVar -> Ptr CInt -> IO ()
foreign import ccall unsafe "sum_first_bytes" sumFirstBytes :: MutableArrayArray# RealWorld -> Int -> IO Int
foreign import ccall safe "apply_in_c" applyInC :: StablePtr (Int -> Double -> IO Double) -> IO Double
-- Reprise's replacement for GHC's runtime has functions with these names, which are not part of its interface.
foreign import ccall "startProcess" startProcess :: IO CInt
foreign import ccall "integerAdd" integerAdd :: CInt -> CInt -> CInt
foreign import ccall unsafe "rts_getThreadId" getThreadNumber :: Addr# -> CLong

getThreadAddress :: ThreadId# -> Addr#
getThreadAddress = unsafeCoerce#
{-# NOINLINE getThreadAddress #-}

threadNumbers = do
  self@(ThreadId thread) <- myThreadId
  let numbers = [getThreadNumber (unsafeCoerce# thread), getThreadNumber (getThreadAddress thread)]
  print (map (("ThreadId " ++) . show) numbers == [show self, show self])

table :: [Int]
table = map (* 2) [1 .. 1000]

staticPointers = do
  let pointers = [static (sum table), static (length table)] :: [StaticPtr Int]
  keys <- staticPtrKeys
  print (sort keys == sort (map staticKey pointers))
  forM_ pointers $ \pointer -> do
    performGC
    found <- unsafeLookupStaticPtr (staticKey pointer)
    print (fmap deRefStaticPtr found :: Maybe Int)

allocationLimit = do
  done <- newEmptyMVar
  _ <- forkIO $ do
    result <- try $ setAllocationCounter 200000 >> enableAllocationLimit >> evaluate (length (show (product [1 .. 100000 :: Integer])))
    disableAllocationLimit
    putMVar done (result :: Either AllocationLimitExceeded Int)
  takeMVar done >>= print

threadedOnly = do
  done <- newEmptyMVar
  _ <- forkOS (putMVar done "forkOS")
  takeMVar done >>= putStrLn
  runInBoundThread (putStrLn "runInBoundThread")
  expired <- registerDelay 1000
  atomically (readTVar expired >>= \now -> unless now retry)
  manager <- getSystemTimerManager
  _ <- registerTimeout manager 1000 (putMVar done "timer manager")
  takeMVar done >>= putStrLn

wakeFromC = alloca $ \result -> do
  done <- newEmptyMVar :: IO (MVar ())
  stable <- newStablePtrPrimMVar done
  putFromOsThread stable result
  takeMVar done
  peek result >>= print

boxedArray = IO $ \s0 -> case newArrayArray# 2# s0 of
  (# s1, outer #) -> case sumFirstBytes outer 2 of
    IO call -> call (fill outer 1# (fill outer 0# s1))
  where
    fill outer index s = case newByteArray# 8# s of
      (# t, bytes #) -> writeMutableByteArrayArray# outer index bytes (writeIntArray# bytes 0# (index +# 20#) t)

main = do
  getGCFlags >>= print . (* 8) . maxStkSize
  startProcess >>= print . integerAdd 1
  threadNumbers
  staticPointers
  allocationLimit
  wakeFromC
  boxedArray >>= print
  newStablePtr (\n x -> performGC >> pure (fromIntegral n * x)) >>= applyInC >>= print
  threadedOnly
