-- | A ray tracer with shadows and reflections, over records of doubles.
module RayTracer (run) where

import Data.List (minimumBy)
import Data.Maybe (isNothing, mapMaybe)
import Data.Ord (comparing)
import Random

data Vector = Vector Double Double Double
data Ray = Ray { origin :: Vector, direction :: Vector }
data Material = Material { colour :: Vector, reflectance :: Double }
data Shape = Sphere Vector Double | Plane Vector Double
data Hit = Hit { distance :: Double, normal :: Vector, material :: Material }

add, sub :: Vector -> Vector -> Vector
add (Vector a b c) (Vector x y z) = Vector (a + x) (b + y) (c + z)
sub u v = add u (scale (-1) v)

scale :: Double -> Vector -> Vector
scale k (Vector x y z) = Vector (k * x) (k * y) (k * z)

dot :: Vector -> Vector -> Double
dot (Vector a b c) (Vector x y z) = a * x + b * y + c * z

normalise :: Vector -> Vector
normalise v = scale (1 / sqrt (dot v v)) v

getPoint :: Ray -> Double -> Vector
getPoint ray t = origin ray `add` scale t (direction ray)

scene :: [(Shape, Material)]
scene = (Plane (Vector 0 1 0) (-1), Material (Vector 0.8 0.8 0.7) 0.2) :
  [ (Sphere (Vector x (z / 8 - 0.7) z) 0.6, Material (Vector (abs x / 3) (z / 8) 0.5) 0.4)
  | x <- [-2, -0.5, 1, 2.5], z <- [3, 5, 7] ]

lights :: [Vector]
lights = [Vector 5 8 (-2), Vector (-6) 5 1]

intersect :: Ray -> (Shape, Material) -> Maybe Hit
intersect ray (Plane up height, surface)
  | slope < 0 && t > 1e-6 = Just (Hit t up surface)
  | otherwise = Nothing
  where
    slope = dot up (direction ray)
    t = (height - dot up (origin ray)) / slope
intersect ray (Sphere centre radius, surface)
  | discriminant > 0 && t > 1e-6 = Just (Hit t (normalise (getPoint ray t `sub` centre)) surface)
  | otherwise = Nothing
  where
    offset = centre `sub` origin ray
    along = dot offset (direction ray)
    discriminant = along ^ 2 - dot offset offset + radius ^ 2
    t = along - sqrt discriminant

findHit :: Ray -> Maybe Hit
findHit ray = case mapMaybe (intersect ray) scene of
  [] -> Nothing
  hits -> Just (minimumBy (comparing distance) hits)

traceRay :: Int -> Ray -> Vector
traceRay 0 _ = Vector 0 0 0
traceRay depth ray = maybe (Vector 0.2 0.3 0.5) shade (findHit ray)
  where
    shade hit = scale brightness (colour surface) `add` scale (reflectance surface) reflected
      where
        surface = material hit
        point = getPoint ray (distance hit)
        brightness = sum
          [ max 0 (dot towards (normal hit)) / 2
          | light <- lights, let towards = normalise (light `sub` point), isNothing (findHit (Ray point towards)) ]
        mirrored = direction ray `sub` scale (2 * dot (direction ray) (normal hit)) (normal hit)
        reflected = traceRay (depth - 1) (Ray point mirrored)

run :: Int -> Integer
run n = checksum (concat [quantise (traceRay 4 (aimRay x y)) | y <- [1 .. n], x <- [1 .. n]])
  where
    aimRay x y = Ray (Vector 0 0.5 (-1)) (normalise (Vector (project x) (project y) 1))
    project i = fromIntegral i / fromIntegral n - 0.5
    quantise (Vector r g b) = [round (255 * min 1 channel) | channel <- [r, g, b]]
