{-# LANGUAGE MagicHash, UnboxedTuples #-}

-- | Tagged prompts, with the meaning that they have in GHC 9.6.
module Control.Prompt (PromptTag, newPromptTag, prompt, control0) where

import GHC.IO (IO (..), unIO)

import Reprise.Prim

data PromptTag a = PromptTag (PromptTag# a)

newPromptTag :: IO (PromptTag a)
newPromptTag = IO $ \s -> case newPromptTag# s of (# s', tag #) -> (# s', PromptTag tag #)
{-# INLINE newPromptTag #-}

prompt :: PromptTag a -> IO a -> IO a
prompt (PromptTag tag) body = IO $ \s -> prompt# tag (\s' -> unIO body s') s
{-# INLINE prompt #-}

-- | Captures up to the nearest prompt with this tag, and removes that prompt. The continuation does
-- not contain it.
control0 :: PromptTag a -> ((IO b -> IO a) -> IO a) -> IO b
control0 (PromptTag tag) handler = IO $ \s -> control0# tag (\k s' -> unIO (handler (resume k)) s') s
  where resume k action = IO $ \s -> k (unIO action) s
{-# INLINE control0 #-}
