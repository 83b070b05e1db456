-- | The functions of GHC's RtsAPI.h, by which C builds and evaluates Haskell values.
--
-- Objects move, so a @HaskellObj@ is a stable pointer that is freed when no @rts_lock@ is left open.
module RtsApi () where

import Control.Exception (SomeException, evaluate, try)
import Control.Monad (unless, when, (>=>))
import Data.Either (isRight)
import Data.IORef
import Foreign
import Foreign.C
import GHC.Exts (Any)
import GHC.TopHandler (runIO, runMainIO, runNonIO)
import System.Exit (die)
import System.IO.Unsafe (unsafePerformIO)
import Unsafe.Coerce (unsafeCoerce)

type Handle = StablePtr Any

-- | Belongs to one @rts_lock@, and says whether its last evaluation succeeded. Callers only pass it back.
type Capability = StablePtr (IORef Bool)

-- | All OS threads share this state, because some functions that make a handle take no capability.
data State = State {lockCount :: !Int, handles :: [Handle]}

state :: IORef State
state = unsafePerformIO (newIORef (State 0 []))
{-# NOINLINE state #-}

-- | Returns the old state.
updateState :: (State -> State) -> IO State
updateState f = atomicModifyIORef' state (\old -> (f old, old))

makeHandle :: a -> IO Handle
makeHandle value = do
  handle <- newStablePtr (unsafeCoerce value)
  handle <$ updateState (\old -> old {handles = handle : handles old})

readHandle :: Handle -> IO a
readHandle = fmap unsafeCoerce . deRefStablePtr

lock :: IO Capability
lock = updateState (\old -> old {lockCount = lockCount old + 1}) >> newIORef True >>= newStablePtr

unlock :: Capability -> IO ()
unlock capability = do
  freeStablePtr capability
  before <- updateState $ \old -> if lockCount old > 1 then old {lockCount = lockCount old - 1} else State 0 []
  when (lockCount before <= 1) $ mapM_ freeStablePtr (handles before)

makeValue :: Capability -> a -> IO Handle
makeValue _ = makeHandle

makeString :: Capability -> CString -> IO Handle
makeString _ = peekCAString >=> makeHandle

apply :: Capability -> Handle -> Handle -> IO Handle
apply _ function argument = ((readHandle function :: IO (Any -> Any)) <*> readHandle argument) >>= makeHandle

copyHandle, makeStablePointer :: Handle -> IO Handle
copyHandle = deRefStablePtr >=> makeHandle
makeStablePointer = deRefStablePtr >=> newStablePtr

getRunIo, getRunNonIo :: IO Handle
getRunIo = makeHandle (runIO :: IO Any -> IO Any)
getRunNonIo = makeHandle (runNonIO :: Any -> IO Any)

type Evaluator = Ptr Capability -> Handle -> Ptr Handle -> IO ()

-- | Stores the result unless its address is null. After an exception, the result is null.
makeEvaluator :: (Any -> IO Any) -> (Any -> IO Handle) -> Evaluator
makeEvaluator run wrap capability operand address = do
  outcome <- try (deRefStablePtr operand >>= run) :: IO (Either SomeException Any)
  status <- peek capability >>= deRefStablePtr
  writeIORef status (isRight outcome)
  unless (address == nullPtr) $ either (const (pure (castPtrToStablePtr nullPtr))) wrap outcome >>= poke address

evaluateValue, runLazily, runStrictly, runStably, runStablyAsMain :: Evaluator
evaluateValue = makeEvaluator evaluate makeHandle
runLazily = makeEvaluator unsafeCoerce makeHandle
runStrictly = makeEvaluator (unsafeCoerce >=> evaluate) makeHandle
runStably = makeEvaluator (unsafeCoerce >=> evaluate) newStablePtr
runStablyAsMain = makeEvaluator (runMainIO . unsafeCoerce >=> evaluate) newStablePtr

-- | The status codes are those of @Success@ and @Killed@.
getStatus :: Capability -> IO CInt
getStatus capability = (\succeeded -> if succeeded then 1 else 2) <$> hasSucceeded capability

checkStatus :: CString -> Capability -> IO ()
checkStatus site capability = do
  succeeded <- hasSucceeded capability
  unless succeeded $ peekCString site >>= die . (++ ": uncaught exception")

hasSucceeded :: Capability -> IO Bool
hasSucceeded = deRefStablePtr >=> readIORef

foreign export ccall "rts_lock" lock :: IO Capability
foreign export ccall "rts_unlock" unlock :: Capability -> IO ()
foreign export ccall "rts_apply" apply :: Capability -> Handle -> Handle -> IO Handle
foreign export ccall "rts_eval" evaluateValue :: Evaluator
foreign export ccall "rts_evalIO" runStrictly :: Evaluator
foreign export ccall "rts_inCall" runStrictly :: Evaluator
foreign export ccall "rts_evalLazyIO" runLazily :: Evaluator
foreign export ccall "rts_evalStableIO" runStably :: Evaluator
foreign export ccall "rts_evalStableIOMain" runStablyAsMain :: Evaluator
foreign export ccall "rts_getSchedStatus" getStatus :: Capability -> IO CInt
foreign export ccall "rts_checkSchedStatus" checkStatus :: CString -> Capability -> IO ()
foreign export ccall "getStablePtr" makeStablePointer :: Handle -> IO Handle
foreign export ccall "rp_ghc_copy_handle" copyHandle :: Handle -> IO Handle
foreign export ccall "rp_ghc_get_run_io" getRunIo :: IO Handle
foreign export ccall "rp_ghc_get_run_non_io" getRunNonIo :: IO Handle

foreign export ccall "rts_mkString" makeString :: Capability -> CString -> IO Handle
foreign export ccall "rts_mkChar" makeValue :: Capability -> Char -> IO Handle
foreign export ccall "rts_mkInt" makeValue :: Capability -> Int -> IO Handle
foreign export ccall "rts_mkInt8" makeValue :: Capability -> Int8 -> IO Handle
foreign export ccall "rts_mkInt16" makeValue :: Capability -> Int16 -> IO Handle
foreign export ccall "rts_mkInt32" makeValue :: Capability -> Int32 -> IO Handle
foreign export ccall "rts_mkInt64" makeValue :: Capability -> Int64 -> IO Handle
foreign export ccall "rts_mkWord" makeValue :: Capability -> Word -> IO Handle
foreign export ccall "rts_mkWord8" makeValue :: Capability -> Word8 -> IO Handle
foreign export ccall "rts_mkWord16" makeValue :: Capability -> Word16 -> IO Handle
foreign export ccall "rts_mkWord32" makeValue :: Capability -> Word32 -> IO Handle
foreign export ccall "rts_mkWord64" makeValue :: Capability -> Word64 -> IO Handle
foreign export ccall "rts_mkFloat" makeValue :: Capability -> Float -> IO Handle
foreign export ccall "rts_mkDouble" makeValue :: Capability -> Double -> IO Handle
foreign export ccall "rts_mkBool" makeValue :: Capability -> Bool -> IO Handle
foreign export ccall "rts_mkPtr" makeValue :: Capability -> Ptr () -> IO Handle
foreign export ccall "rts_mkFunPtr" makeValue :: Capability -> FunPtr () -> IO Handle
foreign export ccall "rts_mkStablePtr" makeValue :: Capability -> StablePtr () -> IO Handle

foreign export ccall "rts_getChar" readHandle :: Handle -> IO Char
foreign export ccall "rts_getInt" readHandle :: Handle -> IO Int
foreign export ccall "rts_getInt8" readHandle :: Handle -> IO Int8
foreign export ccall "rts_getInt16" readHandle :: Handle -> IO Int16
foreign export ccall "rts_getInt32" readHandle :: Handle -> IO Int32
foreign export ccall "rts_getInt64" readHandle :: Handle -> IO Int64
foreign export ccall "rts_getWord" readHandle :: Handle -> IO Word
foreign export ccall "rts_getWord8" readHandle :: Handle -> IO Word8
foreign export ccall "rts_getWord16" readHandle :: Handle -> IO Word16
foreign export ccall "rts_getWord32" readHandle :: Handle -> IO Word32
foreign export ccall "rts_getWord64" readHandle :: Handle -> IO Word64
foreign export ccall "rts_getFloat" readHandle :: Handle -> IO Float
foreign export ccall "rts_getDouble" readHandle :: Handle -> IO Double
foreign export ccall "rts_getBool" readHandle :: Handle -> IO Bool
foreign export ccall "rts_getPtr" readHandle :: Handle -> IO (Ptr ())
foreign export ccall "rts_getFunPtr" readHandle :: Handle -> IO (FunPtr ())
foreign export ccall "rts_getStablePtr" readHandle :: Handle -> IO (StablePtr ())
