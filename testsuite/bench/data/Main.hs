{-# LANGUAGE BangPatterns #-}

-- The programs of main.stg.
module Main (main) where

import Data.Array.Base (unsafeRead, unsafeWrite)
import Data.Array.IO (IOArray, newArray)
import Data.Bits (shiftR)
import System.Environment (getArgs)

-- Gibbons's spigot. The result is a checksum of the digits.
piDigits :: Int -> Int
piDigits = go 0 1 0 1 1
  where
    go :: Int -> Integer -> Integer -> Integer -> Int -> Int -> Int
    go !total !q !r !t !k !left
      | left == 0 = total
      | q <= r && digit == (q * 4 + r) `quot` t =
          go (mix total (fromInteger digit)) (q * 10) ((r - digit * t) * 10) t k (left - 1)
      | otherwise = go total (q * toInteger k) ((q * 2 + r) * odd') (t * odd') (k + 1) left
      where
        digit = (q * 3 + r) `quot` t
        odd' = toInteger (2 * k + 1)

mix :: Int -> Int -> Int
mix total x = (total * 31 + x) `rem` 1000000007

factorial :: Int -> Int
factorial n = go 1 2
  where
    go :: Integer -> Int -> Int
    go !total i
      | i > n = fromInteger (total `rem` 1000000007)
      | otherwise = go (total * toInteger i) (i + 1)

-- The steps of the Collatz sequences from 1 to n.
smallIntegers :: Int -> Int
smallIntegers n = go 0 1
  where
    go :: Integer -> Int -> Int
    go !total i
      | i > n = fromInteger total
      | otherwise = go (steps total (toInteger i)) (i + 1)
    steps :: Integer -> Integer -> Integer
    steps !total x
      | x == 1 = total
      | x `rem` 2 == 0 = steps (total + 1) (x `quot` 2)
      | otherwise = steps (total + 1) (x * 3 + 1)

-- Stores n new boxes in an array of 2^22, at the indices that `place` gives.
writes :: (Int -> Int) -> Int -> IO Int
writes place n = do
  array <- newArray (0, size - 1) 0 :: IO (IOArray Int Int)
  let fill :: Int -> IO ()
      fill !i
        | i == n = pure ()
        | otherwise = unsafeWrite array (place i) i >> fill (i + 1)
      add :: Int -> Int -> IO Int
      add !total i
        | i == size = pure total
        | otherwise = unsafeRead array i >>= \x -> add (total + x) (i + 1)
  fill 0
  add 0 0
{-# INLINE writes #-}

size :: Int
size = 4194304

scatter :: Int -> Int
scatter i = fromIntegral ((fromIntegral i * 0x9e3779b97f4a7c15 :: Word) `shiftR` 42)

main :: IO ()
main = do
  [name, argument] <- getArgs
  let n = read argument
  print =<< case name of
    "pi_digits" -> pure (piDigits n)
    "factorial" -> pure (factorial n)
    "small_integers" -> pure (smallIntegers n)
    "writes_in_order" -> writes (`rem` size) n
    "writes_scattered" -> writes scatter n
    _ -> fail ("no program called " ++ name)
