-- | Infinite lists.
module Streams (primes, hamming, life) where

-- | The nth prime, by trial division by the primes so far.
primes :: Int -> Integer
primes n = toInteger (stream !! n)
  where
    stream = 2 : filter isPrime [3 :: Int, 5 ..]
    isPrime k = all (\p -> k `rem` p /= 0) (takeWhile (\p -> p * p <= k) stream)

-- | The nth number with no prime factor above 5, modulo a prime.
hamming :: Int -> Integer
hamming n = stream !! n `mod` 1000003
  where
    stream = 1 : map (* 2) stream `merge` (map (* 3) stream `merge` map (* 5) stream)
    merge left@(x : xs) right@(y : ys) = case compare x y of
      LT -> x : merge xs right
      EQ -> x : merge xs ys
      GT -> y : merge left ys
    merge xs ys = xs ++ ys

-- | The total population of n generations of Conway's game on a torus.
life :: Int -> Integer
life n = toInteger (sum (map (sum . map sum) (take n (iterate step start))))
  where
    start = [[fromEnum ((x * x + 3 * y * x + y) `mod` 7 < 3) | x <- [1 .. 50]] | y <- [1 .. 50 :: Int]]
    step rows = zipWith (zipWith rule) rows (around (zipWith3 add) (map (around add) rows))
    around f xs = zipWith3 f (last xs : xs) xs (drop 1 xs ++ take 1 xs)
    add a b c = a + b + c
    rule self total = fromEnum (total == 3 || (self == 1 && total == 4))
