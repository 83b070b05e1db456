-- | Large integers, and floating point through lazy lists.
module Numbers (piDigits, integrate) where

-- | The sum of the first n digits of pi, from a product of linear fractional transformations.
piDigits :: Int -> Integer
piDigits n = sum (take n (digits (1, 0, 1) 1))
  where
    digits state@(q, r, t) k
      | k > 1 && digit == at 4 = digit : digits (10 * q, 10 * (r - digit * t), t) k
      | otherwise = digits (q * k, (2 * q + r) * (2 * k + 1), t * (2 * k + 1)) (k + 1)
      where
        digit = at 3
        at x = let (a, b, c) = state in (a * x + b) `div` c

-- | Romberg's method, as a list of ever better estimates.
integrate :: Int -> Integer
integrate n = round (1000 * sum [limit (romberg (\x -> sqrt (1 + fromIntegral k * x * x)) 0 1) | k <- [1 .. n]])
  where
    limit :: [Double] -> Double
    limit (a : rest@(b : _)) = if abs (a - b) < 1e-7 then b else limit rest
    limit estimates = sum estimates
    romberg f a b = concatMap (take 1) (scanl improve (trapezia f a b (f a) (f b)) (iterate (* 4) 4))
    improve estimates weight = zipWith (\a b -> (weight * b - a) / (weight - 1)) estimates (drop 1 estimates)
    trapezia f a b fa fb =
      let m = (a + b) / 2
          fm = f m
      in (fa + fb) * (b - a) / 2 : zipWith (+) (trapezia f a m fa fm) (trapezia f m b fm fb)
