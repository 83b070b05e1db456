{-# LANGUAGE ScopedTypeVariables #-}
-- Arithmetic on each sized type at its edges. GHC 9.2 and later have primops for each size.
import Data.Bits
import Data.Int
import Data.Word
import Foreign
import Foreign.C

foreign import ccall unsafe "abs" absolute :: CInt -> Int8

exercise :: forall a. (Bounded a, FiniteBits a, Integral a, Show a, Storable a) => a -> IO ()
exercise _ = do
  let edges = [minBound, minBound + 1, negate 3, negate 1, 0, 1, 2, 77, maxBound - 1, maxBound] :: [a]
  print [[x + y, x - y, x * y, x .&. y, x .|. y, xor x y] | x <- edges, y <- edges]
  print [[quot x y, rem x y, div x y, mod x y, uncurry (-) (quotRem x y)] | x <- edges, y <- edges, y /= 0, y /= negate 1]
  print [(compare x y, x <= y, x > y, x /= y) | x <- edges, y <- edges]
  print [[shiftL x n, shiftR x n, rotateL x n, negate x, complement x] | x <- edges, n <- [0, 1, 7, finiteBitSize x - 1]]
  print [(popCount x, countLeadingZeros x, fromIntegral x :: Int8, fromIntegral x :: Word32, fromIntegral x :: Double) | x <- edges]
  allocaBytes 17 (\buffer -> mapM (\x -> pokeByteOff buffer 3 x >> peekByteOff buffer 3 :: IO a) edges) >>= print
{-# INLINE exercise #-}

main :: IO ()
main = do
  exercise (0 :: Int8) >> exercise (0 :: Int16) >> exercise (0 :: Int32) >> exercise (0 :: Int64)
  exercise (0 :: Word8) >> exercise (0 :: Word16) >> exercise (0 :: Word32) >> exercise (0 :: Word64)
  print (map absolute [127, 128, 511])
