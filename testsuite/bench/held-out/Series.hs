-- | Power series as infinite streams, defined in terms of themselves, over integers modulo a prime.
module Series (run) where

import Data.Ratio (denominator, numerator)

newtype Residue = Residue {residue :: Int}

prime :: Int
prime = 1000003

instance Num Residue where
  Residue a + Residue b = Residue ((a + b) `mod` prime)
  Residue a * Residue b = Residue (a * b `mod` prime)
  negate (Residue a) = Residue (negate a `mod` prime)
  fromInteger n = Residue (fromInteger (n `mod` toInteger prime))
  abs = id
  signum (Residue a) = Residue (signum a)

instance Fractional Residue where
  recip a = a ^ (prime - 2)
  fromRational r = fromInteger (numerator r) / fromInteger (denominator r)

data Series a = a :> Series a
infixr 5 :>

instance Functor Series where
  fmap f (a :> as) = f a :> fmap f as

constant :: Num a => a -> Series a
constant a = a :> zeros where zeros = 0 :> zeros

instance Num a => Num (Series a) where
  (a :> as) + (b :> bs) = a + b :> as + bs
  (a :> as) * whole@(b :> bs) = a * b :> fmap (a *) bs + as * whole
  negate = fmap negate
  fromInteger = constant . fromInteger
  abs = fmap abs
  signum = fmap signum

instance Fractional a => Fractional (Series a) where
  (a :> as) / whole@(b :> bs) = let q = a / b in q :> (as - fmap (q *) bs) / whole
  fromRational = constant . fromRational

integral :: Fractional a => Series a -> Series a
integral = (0 :>) . from 1 where from k (a :> as) = a / k :> from (k + 1) as

coefficients :: Series a -> [a]
coefficients (a :> as) = a : coefficients as

-- | The sum of the first n coefficients of the tangent, and of the series that count binary trees and set partitions.
run :: Int -> Integer
run n = toInteger (residue (sum (concatMap (take n . coefficients) [sine / cosine, trees, partitions])))
  where
    sine = integral cosine
    cosine = 1 - integral sine
    exponential = 1 + integral exponential
    trees = 1 :> trees * trees
    partitions = 1 + integral (exponential * partitions)
