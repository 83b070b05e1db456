-- | Bodies under gravity, as a list of states, with vectors as a monoid.
module Orbits (run) where

import Data.List (foldl', iterate', tails)

data Vector = Vector !Double !Double !Double

instance Semigroup Vector where
  Vector a b c <> Vector x y z = Vector (a + x) (b + y) (c + z)
instance Monoid Vector where
  mempty = Vector 0 0 0

scale :: Double -> Vector -> Vector
scale k (Vector x y z) = Vector (k * x) (k * y) (k * z)

norm :: Vector -> Double
norm (Vector x y z) = sqrt (x * x + y * y + z * z)

data Body = Body {number :: !Int, mass :: !Double, place :: !Vector, velocity :: !Vector}

between :: Body -> Body -> Vector
between a b = place b <> scale (-1) (place a)

step :: Double -> [Body] -> [Body]
step dt bodies = foldl' (flip seq) () moved `seq` moved
  where
    moved = map (drift . kick) bodies
    kick body = body {velocity = velocity body <> scale dt (foldMap (pull body) (others body))}
    drift body = body {place = place body <> scale dt (velocity body)}
    others body = filter ((/= number body) . number) bodies
    pull body other = let d = between body other in scale (mass other / norm d ^ (3 :: Int)) d

energy :: [Body] -> Double
energy bodies = sum [mass b * norm (velocity b) ^ (2 :: Int) / 2 | b <- bodies]
              - sum [mass a * mass b / norm (between a b) | a : rest <- tails bodies, b <- rest]

-- | The binding energy of a star and eleven planets, summed over every hundredth of n steps.
run :: Int -> Integer
run n = round (-1e6 * sum [energy state | (k, state) <- zip [0 .. n] states, k `mod` 100 == 0])
  where
    states = iterate' (step 0.001) (Body 0 1 mempty mempty : map planet [1 .. 11])
    planet k = let r = fromIntegral k in Body k 1e-5 (Vector r 0 (r / 50)) (Vector 0 (1 / sqrt r) 0)
