-- | Fourier transforms over lists of Complex: convolution, and the peaks of a spectrum.
module Fourier (run) where

import Data.Complex
import Random

type Signal = [Complex Double]

data Tone = Tone { frequency :: Double, amplitude :: Double, offset :: Double }

deinterleave :: [a] -> ([a], [a])
deinterleave (x : y : rest) = let (xs, ys) = deinterleave rest in (x : xs, y : ys)
deinterleave xs = (xs, [])

transform :: RealFloat a => [Complex a] -> [Complex a]
transform [x] = [x]
transform xs = zipWith (+) evens rotated ++ zipWith (-) evens rotated
  where
    (left, right) = deinterleave xs
    evens = transform left
    rotated = zipWith (*) (iterate (* root) 1) (transform right)
    root = cis (-2 * pi / fromIntegral (length xs))

invert :: RealFloat a => [Complex a] -> [Complex a]
invert xs = map ((/ count) . conjugate) (transform (map conjugate xs))
  where count = fromIntegral (length xs)

convolve :: [Int] -> [Int] -> [Int]
convolve xs ys = map (round . realPart) (invert (zipWith (*) (spectrum xs) (spectrum ys)))
  where
    spectrum :: [Int] -> Signal
    spectrum values = transform (map fromIntegral (values ++ map (const 0) values))

synthesise :: Int -> [Tone] -> Signal
synthesise count tones = [sum (map (sample (fromIntegral i / fromIntegral count)) tones) | i <- [0 .. count - 1]]
  where sample t tone = mkPolar (amplitude tone) (2 * pi * frequency tone * t + offset tone)

applyWindow :: Signal -> Signal
applyWindow xs = [x * (sin (pi * i / count) ^ 2 :+ 0) | (i, x) <- zip [0 ..] xs]
  where count = fromIntegral (length xs)

findPeaks :: Signal -> [Int]
findPeaks xs = [bin | (bin, (a, b, c)) <- zip [1 ..] neighbours, b > a, b > c, b > 10]
  where
    levels = map magnitude (transform (applyWindow xs))
    neighbours = zip3 levels (drop 1 levels) (drop 2 levels)

analyse :: Int -> [Int]
analyse seed = findPeaks (synthesise 512 tones) ++ convolve (digits seed) (digits (seed + 1))
  where
    digits = map (`mod` 10) . take 128 . randoms
    tones = [Tone (fromIntegral (r `mod` 500) + 0.25) k (k / 3) | (k, r) <- zip [1, 2, 3, 4] (randoms seed)]

run :: Int -> Integer
run n = checksum (concatMap analyse [1 .. n])
