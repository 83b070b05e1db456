-- Code that the optimiser runs ahead, speculates or partly inlines gives GHC's results.
import Control.Exception
import Unsafe.Coerce (unsafeCoerce)

{-# NOINLINE opaque #-}
opaque :: a -> a
opaque x = x

-- | The values around the limits of an immediate and of a machine word.
boundaries :: [Integer]
boundaries = opaque [sign * base + offset | base <- [0, 2 ^ 31, 2 ^ 54, 2 ^ 63, 2 ^ 64], sign <- [1, -1], offset <- [-1, 0, 1]]

digits :: Int -> Int -> [Int]
digits _ 0 = []
digits base n = n `mod` base : digits base (n `div` base)

checksum :: [Integer] -> Integer
checksum = foldl (\total x -> (total * 31 + x) `mod` 1000000007) 0

printOrCatch :: Show a => a -> IO ()
printOrCatch x = print x `catch` \e -> putStrLn ("exception: " ++ show (e :: ArithException))

main :: IO ()
main = do
  print (checksum (concat [[a + b, a - b, a * b, negate a, abs a, signum a] | a <- boundaries, b <- boundaries]))
  print (checksum (concat [[a `quot` b, a `rem` b, a `div` b, a `mod` b, gcd a b] | a <- boundaries, b <- boundaries, b /= 0]))
  print (checksum [toInteger (fromEnum (compare a b) + 3 * fromEnum (a == b) + 6 * fromEnum (a <= b)) | a <- boundaries, b <- boundaries])
  print [(x `div` 7, x `mod` 7, x `div` (-7), x `mod` (-7)) | x <- opaque [minBound, -15, -14, -1, 0, 1, 14, maxBound :: Int]]
  print (digits (opaque 10) (opaque 12345678901234567))
  -- These lists have elements and tails that fail, but are never demanded.
  print (length (map (100 `div`) (opaque [2, 0, 5 :: Int])))
  print (take 2 (opaque (1 : 2 : undefined) ++ opaque [3 :: Int]))
  print (take 1 (map (+ 1) (opaque (1 : unsafeCoerce (opaque (Right 'x' :: Either () Char)) :: [Int]))))
  print (take 3 (zipWith (+) (opaque [1, 2, 3, undefined]) (opaque [maxBound :: Int ..] ++ repeat 0)))
  printOrCatch (sum (map (100 `div`) (opaque [2, 0 :: Int])))
  let fibs = 0 : 1 : zipWith (+) fibs (tail fibs) :: [Integer]
  print (fibs !! 100)
  let long = opaque [1 .. 20000 :: Int]
  print (length long, sum (filter even (map (* 3) (long ++ long))))
