{-# LANGUAGE MagicHash, ScopedTypeVariables #-}
-- A worker for 'answerType' would return an unboxed word, which cannot become a constant.
{-# OPTIONS_GHC -fno-worker-wrapper #-}

-- | Danvy and Filinski's shift and reset.
module Control.Shift
  ( Continuation, reset, shift, applyContinuation, applyContinuationOneShot, discontinue
  , ContinuationError (..)
  ) where

import Control.Exception (Exception, toException)
import Data.Typeable (Proxy (..), Typeable, typeRep, typeRepFingerprint)
import GHC.Exts (Proxy#, Word (..), lazy, proxy#)
import GHC.Fingerprint (Fingerprint (..))
import GHC.IO (IO (..), unIO)

import Reprise.Prim

-- | The rest of a computation, from a 'shift' that waits for an @a@ up to a 'reset' that gives @r@.
data Continuation a r = Continuation (Continuation# a r)

-- | Identifies the type. Where that is known, GHC makes the call a constant, which is computed once.
-- Inside an action GHC does so only for an argument, so callers wrap the call in 'lazy'.
answerType :: forall r. Typeable r => Proxy# r -> Word
answerType _ = case typeRepFingerprint (typeRep (Proxy :: Proxy r)) of
  Fingerprint _ low -> fromIntegral low
{-# NOINLINE answerType #-}

reset :: forall r. Typeable r => IO r -> IO r
reset body = IO $ \s -> case lazy (answerType (proxy# :: Proxy# r)) of
  W# answer -> typedReset# answer (\s' -> unIO body s') s
{-# INLINE reset #-}

-- | Captures up to the nearest 'reset', and runs the handler under that reset. Throws
-- 'AnswerTypeMismatch' unless @r@ is the type that the reset gives.
shift :: forall a r. Typeable r => (Continuation a r -> IO r) -> IO a
shift handler = IO $ \s -> case lazy (answerType (proxy# :: Proxy# r)) of
  W# answer -> typedShift# answer (\k s' -> unIO (handler (Continuation k)) s') s
{-# INLINE shift #-}

-- | Resumes under a new 'reset'; any number of times, from any thread.
applyContinuation :: Continuation a r -> a -> IO r
applyContinuation (Continuation k) value = IO $ \s -> applyContinuation# k value s
{-# INLINE applyContinuation #-}

-- | Resumes, and consumes the continuation: a later use throws 'ContinuationConsumed'.
applyContinuationOneShot :: Continuation a r -> a -> IO r
applyContinuationOneShot (Continuation k) value = IO $ \s -> applyContinuationOneShot# k value s
{-# INLINE applyContinuationOneShot #-}

-- | Consumes the continuation by throwing inside it, so that its clean-ups run.
discontinue :: Exception e => Continuation a r -> e -> IO r
discontinue (Continuation k) problem = IO $ \s -> discontinue# k (toException problem) s
{-# INLINE discontinue #-}
