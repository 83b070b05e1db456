{-# LANGUAGE BangPatterns, GHCForeignImportPrim, MagicHash, UnboxedTuples, UnliftedFFITypes #-}

-- | Shows the contents of a continuation, a closure or any other value, without evaluating any of
-- it.
module Reprise.Inspect (inspect, inspectGraph, inspectUpTo, inspectGraphUpTo) where

import Foreign.Marshal.Alloc (allocaBytes)
import GHC.Exts
import GHC.Foreign (peekCStringLen)
import GHC.IO (IO (..), unIO)
import GHC.IO.Encoding (utf8)

type Describe# a = a -> Int# -> State# RealWorld -> (# State# RealWorld, ByteArray# #)

-- Note [Importing our primops].
foreign import prim "reprise_inspect" asText :: Describe# Any
foreign import prim "reprise_inspectGraph" asGraph :: Describe# Any

-- | Render a value as text or as a Graphviz graph, with at most 100 objects and 100 frames.
inspect, inspectGraph :: a -> IO String
inspect = inspectUpTo 100
inspectGraph = inspectGraphUpTo 100

-- | Like the functions above, with an explicit limit.
inspectUpTo, inspectGraphUpTo :: Int -> a -> IO String
inspectUpTo = describe (unsafeCoerce# asText)
inspectGraphUpTo = describe (unsafeCoerce# asGraph)

describe :: Describe# a -> Int -> a -> IO String
describe primop (I# limit) value = IO $ \s -> case primop value limit s of
  (# s', bytes #) -> unIO (decode bytes) s'
{-# NOINLINE describe #-}

decode :: ByteArray# -> IO String
decode bytes = allocaBytes (I# size) $ \buffer@(Ptr address) -> do
  IO $ \s -> (# copyByteArrayToAddr# bytes 0# address size s, () #)
  peekCStringLen utf8 (buffer, I# size)
  where !size = sizeofByteArray# bytes
