{-# LANGUAGE GHCForeignImportPrim, MagicHash, RoleAnnotations, UnboxedTuples #-}
{-# LANGUAGE UnliftedFFITypes, UnliftedNewtypes #-}

-- | Reprise's control primops. "Control.Prompt" and "Control.Shift" wrap them in 'IO'.
module Reprise.Prim
  ( Action#, Continuation#, PromptTag#
  , reset#, shift#, typedReset#, typedShift#
  , applyContinuation#, applyContinuationOneShot#, discontinue#
  , newPromptTag#, prompt#, control0#, abort#
  , withMark#, lookupMark#
  , ContinuationError (..)
  ) where

import GHC.Exts (Any, Int#, MutVar#, RealWorld, State#, Word#, unsafeCoerce#)

import Reprise.Runtime (ContinuationError (..))

-- Note [Importing our primops]
-- The exporter turns an import of "reprise_NAME" into the primop NAME#. GHC lets such an import
-- take only Any and primitive types, so each is coerced to its real type. Coercing the function,
-- and not its arguments, leaves a lambda as a lambda where the STG optimiser looks for one. All
-- work on RealWorld, or else GHC would move, merge and drop the calls.

type Action# a = State# RealWorld -> (# State# RealWorld, a #)

-- | The representation can be any unlifted object type.
type Object# = MutVar# RealWorld ()

-- | The rest of a computation, from a 'shift#' that waits for an @a@ up to a 'reset#' that gives @r@.
newtype Continuation# a r = Continuation# Object#
type role Continuation# nominal nominal

-- | Names a prompt whose action gives an @a@, or a mark that holds one.
newtype PromptTag# a = PromptTag# Object#
type role PromptTag# nominal

foreign import prim "reprise_reset" reset :: Any -> Action# Any
foreign import prim "reprise_shift" shift :: Any -> Action# Any
foreign import prim "reprise_typedReset" typedReset :: Word# -> Any -> Action# Any
foreign import prim "reprise_typedShift" typedShift :: Word# -> Any -> Action# Any
foreign import prim "reprise_applyContinuation" resume :: Object# -> Any -> Action# Any
foreign import prim "reprise_applyContinuationOneShot" resumeOnce :: Object# -> Any -> Action# Any
foreign import prim "reprise_discontinue" discontinue :: Object# -> Any -> Action# Any
foreign import prim "reprise_newPromptTag" newTag :: State# RealWorld -> (# State# RealWorld, Object# #)
foreign import prim "reprise_prompt" prompt :: Object# -> Any -> Action# Any
foreign import prim "reprise_control0" control0 :: Object# -> Any -> Action# Any
foreign import prim "reprise_abort" abort :: Object# -> Any -> Action# Any
foreign import prim "reprise_withMark" withMark :: Object# -> Any -> Any -> Action# Any
foreign import prim "reprise_lookupMark"
  lookupMark :: Object# -> State# RealWorld -> (# State# RealWorld, Int#, Any #)

-- | Runs the action over a reset frame.
reset# :: Action# r -> Action# r
reset# = unsafeCoerce# reset
{-# INLINE reset# #-}

-- | Captures up to the nearest reset frame, and runs the handler under that reset. This is as
-- unsafe as @unsafeCoerce@: @r@ must be the type that the reset gives. "Control.Shift" checks it.
shift# :: (Continuation# a r -> Action# r) -> Action# a
shift# = unsafeCoerce# shift
{-# INLINE shift# #-}

-- | 'reset#' with a word that identifies @r@.
typedReset# :: Word# -> Action# r -> Action# r
typedReset# = unsafeCoerce# typedReset
{-# INLINE typedReset# #-}

-- | 'shift#' that throws 'AnswerTypeMismatch' if the nearest reset is a 'typedReset#' of another word.
typedShift# :: Word# -> (Continuation# a r -> Action# r) -> Action# a
typedShift# = unsafeCoerce# typedShift
{-# INLINE typedShift# #-}

-- | Resumes under a new reset frame; any number of times, from any thread.
applyContinuation# :: Continuation# a r -> a -> Action# r
applyContinuation# = unsafeCoerce# resume
{-# INLINE applyContinuation# #-}

-- | Resumes, and consumes the continuation: a later use throws 'ContinuationConsumed'.
applyContinuationOneShot# :: Continuation# a r -> a -> Action# r
applyContinuationOneShot# = unsafeCoerce# resumeOnce
{-# INLINE applyContinuationOneShot# #-}

-- | Consumes the continuation by raising a @SomeException@ inside it, so that its clean-ups run.
discontinue# :: Continuation# a r -> e -> Action# r
discontinue# (Continuation# k) = unsafeCoerce# discontinue k
{-# INLINE discontinue# #-}

newPromptTag# :: State# RealWorld -> (# State# RealWorld, PromptTag# a #)
newPromptTag# s = case newTag s of (# s', tag #) -> (# s', PromptTag# tag #)
{-# INLINE newPromptTag# #-}

-- | Runs the action over a prompt with this tag.
prompt# :: PromptTag# a -> Action# a -> Action# a
prompt# = unsafeCoerce# prompt
{-# INLINE prompt# #-}

-- | Captures up to the nearest prompt with this tag, removes that prompt, and runs the handler.
control0# :: PromptTag# a -> ((Action# b -> Action# a) -> Action# a) -> Action# b
control0# = unsafeCoerce# control0
{-# INLINE control0# #-}

-- | Leaves the nearest prompt with this tag, without running clean-ups, and runs the action.
abort# :: PromptTag# a -> Action# a -> Action# b
abort# = unsafeCoerce# abort
{-# INLINE abort# #-}

-- | Runs the action over a frame that binds the tag to the value.
withMark# :: PromptTag# a -> a -> Action# b -> Action# b
withMark# = unsafeCoerce# withMark
{-# INLINE withMark# #-}

-- | @1#@ and the value of the nearest mark with this tag, or @0#@ and a value not to be used.
lookupMark# :: PromptTag# a -> State# RealWorld -> (# State# RealWorld, Int#, a #)
lookupMark# = unsafeCoerce# lookupMark
{-# INLINE lookupMark# #-}
