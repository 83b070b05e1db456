-- | Number theory on Integer: finds primes, encrypts with RSA, and factorises small moduli.
module Cipher (run) where

import Data.Char (chr, ord)
import Data.List (unfoldr)
import Random

data Key = Key { modulus :: Integer, power :: Integer }

raiseModulo :: Integer -> Integer -> Integer -> Integer
raiseModulo m base e
  | e == 0 = 1
  | even e = half * half `mod` m
  | otherwise = base * raiseModulo m base (e - 1) `mod` m
  where half = raiseModulo m base (e `div` 2)

-- | The Miller-Rabin test, for candidates above its bases.
isPrime :: Integer -> Bool
isPrime candidate = all ((/= 0) . mod candidate) bases && all passes bases
  where
    bases = [2, 3, 5, 7, 11, 13]
    (evens, odds) = span even (iterate (`div` 2) (candidate - 1))
    passes base = head squares == 1 || (candidate - 1) `elem` take (length evens) squares
      where squares = iterate (\x -> x * x `mod` candidate) (raiseModulo candidate base (head odds))

-- | Coefficients x and y such that a * x + b * y == gcd a b.
solveBezout :: Integral a => a -> a -> (a, a)
solveBezout _ 0 = (1, 0)
solveBezout a b = (y, x - q * y)
  where
    (q, r) = a `divMod` b
    (x, y) = solveBezout b r

generateKeys :: Integer -> (Key, Key)
generateKeys start = (Key (p * q) 17, Key (p * q) (fst (solveBezout 17 totient) `mod` totient))
  where
    findPrime from = head [x | x <- [from ..], x `mod` 17 /= 1, isPrime x]
    (p, q) = (findPrime start, findPrime (2 * start))
    totient = lcm (p - 1) (q - 1)

applyKey :: Key -> Integer -> Integer
applyKey key block = raiseModulo (modulus key) block (power key)

packText :: String -> [Integer]
packText [] = []
packText text = foldr (\c rest -> toInteger (ord c) + 128 * rest) 0 (take 8 text) : packText (drop 8 text)

unpackText :: [Integer] -> String
unpackText = concatMap (unfoldr (\x -> if x == 0 then Nothing else Just (chr (fromInteger (x `mod` 128)), x `div` 128)))

-- | Pollard's rho method.
findFactor :: Integer -> Integer
findFactor m = head [d | (x, y) <- tail (zip (iterate step 2) (iterate (step . step) 2)), let d = gcd (x - y) m, d > 1]
  where step x = (x * x + 1) `mod` m

exchange :: Int -> [Int]
exchange seed = fromInteger factor : map ord (unpackText (map (applyKey private . applyKey public) (packText text)))
  where
    (public, private) = generateKeys (10 ^ 15 + toInteger seed ^ 3)
    factor = findFactor (modulus (fst (generateKeys (10 ^ 6 + toInteger seed))))
    text = "Message number " ++ show seed ++ " is for the holder of " ++ show (modulus public)

run :: Int -> Integer
run n = checksum (concatMap exchange (take n (randoms 5)))
