{-# LANGUAGE CPP, MagicHash #-}

-- | What the STG modules of stg/ghc need from base, under names that every version of GHC gives.
module Reprise.Runtime
  ( ContinuationError (..), runtimeError, divideByZero, overflow, underflow
  , runIO, runNonIO, flushStdHandles, runSignalHandlers, handleFinalizerException, unit
  ) where

import Control.Exception
#if MIN_VERSION_base(4,18,0)
import Control.Exception.Base (NoMatchingContinuationPrompt (..))
import GHC.Weak.Finalize (getFinalizerExceptionHandler)
#endif
import Foreign.C.Error (eBADF, errnoToIOError)
import GHC.CString (unpackCStringUtf8#)
import GHC.Conc.Signal (runHandlersPtr)
import GHC.Exts (Addr#, Int (..), Int#, Ptr (..))
import qualified GHC.TopHandler as TopHandler

-- | Why a capture, an abort or a resumption could not happen. It is thrown where that was tried.
data ContinuationError
  = NoMatchingPrompt
  | UpdateBarrier        -- ^ The prompt is outside a thunk that is being evaluated.
  | TransactionBarrier   -- ^ The prompt is outside the current STM transaction.
  | CallbackBarrier      -- ^ The prompt is outside the current call from C.
  | ContinuationConsumed -- ^ It was resumed as one-shot, or discontinued.
  | AnswerTypeMismatch   -- ^ The answer type of a @shift@ is not that of the nearest @reset@.
  deriving (Eq, Show)

instance Exception ContinuationError

runtimeError :: Int# -> Addr# -> SomeException
runtimeError kind message = case kind of
  0# -> toException NoMatchingPrompt
  1# -> toException UpdateBarrier
  2# -> toException TransactionBarrier
  3# -> toException CallbackBarrier
  4# -> toException ContinuationConsumed
  5# -> toException NonTermination
  6# -> toException StackOverflow
  7# -> toException HeapOverflow
  8# -> toException BlockedIndefinitelyOnMVar
  9# -> toException BlockedIndefinitelyOnSTM
  10# -> toException NestedAtomically
  11# -> toException UserInterrupt
  12# -> toException (errnoToIOError "awaitEvent" eBADF Nothing Nothing)
  14# -> toException AnswerTypeMismatch
  15# -> toException AllocationLimitExceeded
#if MIN_VERSION_base(4,18,0)
  16# -> toException NoMatchingContinuationPrompt
#endif
  _ -> toException (ErrorCall (unpackCStringUtf8# message))

divideByZero, overflow, underflow :: SomeException
divideByZero = toException DivideByZero
overflow = toException Overflow
underflow = toException Underflow

runIO :: IO a -> IO a
runIO = TopHandler.runIO

runNonIO :: a -> IO a
runNonIO = TopHandler.runNonIO

flushStdHandles :: IO ()
flushStdHandles = TopHandler.flushStdHandles

runSignalHandlers :: Addr# -> Int# -> IO ()
runSignalHandlers information signal = runHandlersPtr (Ptr information) (fromIntegral (I# signal))

handleFinalizerException :: SomeException -> IO ()
#if MIN_VERSION_base(4,18,0)
handleFinalizerException exception =
  (getFinalizerExceptionHandler >>= ($ exception)) `catch` \(SomeException _) -> pure ()
#else
handleFinalizerException _ = pure ()
#endif

unit :: ()
unit = ()
