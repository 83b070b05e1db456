-- Integer's operations agree with each other on both sides of the word's and the immediates' limits.
module Main (main) where

edges :: [Integer]
edges = [sign * (2 ^ power + offset) | sign <- [1, -1], power <- [0, 3, 32, 55, 63, 64 :: Int], offset <- [-1, 0, 1]]

-- Called through these, the operations are GHC's own.
general :: [Integer -> Integer -> Integer]
general = [(+), (-), (*), quot, rem, div, mod]
{-# NOINLINE general #-}

generalTests :: [Integer -> Integer -> Bool]
generalTests = [(==), (/=), (<), (<=), (>), (>=)]
{-# NOINLINE generalTests #-}

agree :: Integer -> Integer -> Bool
agree a b =
  take defined [a + b, a - b, a * b, quot a b, rem a b, div a b, mod a b] == take defined [f a b | f <- general]
    && [a == b, a /= b, a < b, a <= b, a > b, a >= b] == [f a b | f <- generalTests]
  where defined = if b == 0 then 3 else 7

main :: IO ()
main = do
  print [(a, b) | a <- edges, b <- edges, not (agree a b)]
  print (sum [a * b + a `div` b - a `mod` b | a <- edges, b <- edges, b /= 0])
  mapM_ (\n -> print (fromInteger n :: Int)) (take 9 (drop 9 edges))
