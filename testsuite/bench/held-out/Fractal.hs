-- | Pictures of the complex plane: the basins of Newton's method, and a Julia set.
module Fractal (run) where

import Data.Char (ord)
import Data.Complex
import Data.List (findIndex)
import Random

type Point = Complex Double

data Viewport = Viewport { centre :: Point, extent :: Double, resolution :: Int }
data Colour = Colour { red :: Double, green :: Double, blue :: Double }

newtype Polynomial a = Polynomial [a]

evaluate :: Num a => Polynomial a -> a -> a
evaluate (Polynomial coefficients) x = foldr (\c rest -> c + x * rest) 0 coefficients

differentiate :: Num a => Polynomial a -> Polynomial a
differentiate (Polynomial coefficients) = Polynomial (zipWith (*) (iterate (+ 1) 1) (drop 1 coefficients))

fromRoots :: Num a => [a] -> Polynomial a
fromRoots = Polynomial . foldr (\root cs -> zipWith (-) (0 : cs) (map (* root) cs ++ [0])) [1]

listPixels :: Viewport -> [[Point]]
listPixels view = [[centre view + (x :+ y) | x <- offsets] | y <- offsets]
  where
    count = resolution view
    offsets = [extent view * (fromIntegral i / fromIntegral count - 0.503) | i <- [1 .. count]]

dim :: Int -> Colour -> Colour
dim steps (Colour r g b) = Colour (r * k) (g * k) (b * k)
  where k = 0.93 ^ steps

paintBasin :: [(Point, Colour)] -> Point -> Colour
paintBasin roots = \start -> head (listArrivals start ++ [Colour 0 0 0])
  where
    polynomial = fromRoots (map fst roots)
    slope = differentiate polynomial
    improve z = z - evaluate polynomial z / evaluate slope z
    listArrivals start =
      [ dim steps colour
      | (steps, z) <- zip [0 .. 30] (iterate improve start), (root, colour) <- roots, magnitude (z - root) < 1e-3 ]

paintJulia :: Point -> Point -> Colour
paintJulia c start = case findIndex ((> 2) . magnitude) (take 60 (iterate (\z -> z * z + c) start)) of
  Just steps -> dim steps (Colour 1 0.9 0.6)
  Nothing -> Colour 0 0 0

drawPicture :: (Point -> Colour) -> Viewport -> String
drawPicture paint = unlines . map (map (toCharacter . paint)) . listPixels
  where toCharacter c = " .:-=+*#%@" !! floor (9.9 * (0.3 * red c + 0.59 * green c + 0.11 * blue c))

run :: Int -> Integer
run n = checksum (map ord (drawPicture (paintBasin roots) view ++ drawPicture (paintJulia ((-0.8) :+ 0.156)) view))
  where
    view = Viewport { centre = 0, extent = 3, resolution = n }
    roots = [(1, Colour 1 0 0), ((-0.5) :+ 0.9, Colour 0 1 0), ((-0.4) :+ (-0.8), Colour 0.5 0.5 1)]
