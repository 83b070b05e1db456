-- | Exact arithmetic with Ratio: linear systems, interpolation and continued fractions.
module Rationals (run) where

import Data.Ratio
import Random

-- | Coefficients, the constant first.
type Polynomial = [Rational]

-- | Gaussian elimination. Each row ends with its right-hand side.
solveSystem :: (Eq a, Fractional a) => [[a]] -> Maybe [a]
solveSystem [] = Just []
solveSystem rows = case break ((/= 0) . head) rows of
  (_, []) -> Nothing
  (before, pivot : after) -> do
    let scaled = map (/ head pivot) (tail pivot)
        eliminate row = zipWith (\x y -> x - head row * y) (tail row) scaled
    rest <- solveSystem (map eliminate (before ++ after))
    return (last scaled - sum (zipWith (*) scaled rest) : rest)

evaluate :: Polynomial -> Rational -> Rational
evaluate coefficients x = foldr (\c total -> c + x * total) 0 coefficients

integrate :: Polynomial -> Polynomial
integrate coefficients = 0 : zipWith (/) coefficients [1 ..]

interpolate :: [(Rational, Rational)] -> Maybe Polynomial
interpolate points = solveSystem [[x ^ k | k <- [0 .. length points - 1]] ++ [y] | (x, y) <- points]

expandFraction :: Rational -> [Integer]
expandFraction x
  | remainder == 0 = [whole]
  | otherwise = whole : expandFraction (recip remainder)
  where
    whole = floor x
    remainder = x - fromInteger whole

collapseFraction :: [Integer] -> Rational
collapseFraction = foldr1 (\a rest -> a + recip rest) . map fromInteger

-- | The fractions between 0 and 1 whose denominators are at most the order.
listFarey :: Integer -> [Rational]
listFarey order = between 0 1
  where
    between low high
      | denominator middle > order = []
      | otherwise = between low middle ++ [middle] ++ between middle high
      where middle = (numerator low + numerator high) % (denominator low + denominator high)

solveProblem :: Int -> [Integer]
solveProblem seed = case interpolate (zip (listFarey 5) values) of
  Nothing -> []
  Just polynomial ->
    let terms = expandFraction (evaluate (integrate polynomial) 1)
        estimate = collapseFraction (take 5 terms)
    in toInteger (length [x | x <- listFarey 9, evaluate polynomial x > estimate]) : terms
  where values = [toInteger (r `mod` 19) % toInteger (1 + r `mod` 7) | r <- randoms seed]

run :: Int -> Integer
run n = checksum [fromInteger (x `mod` 1000003) | seed <- [1 .. n], x <- solveProblem seed]
