-- | Inputs, and a digest of outputs.
module Random (randoms, checksum) where

import Data.List (foldl')

randoms :: Int -> [Int]
randoms = map (`div` 65536) . drop 1 . iterate (\x -> (x * 1103515245 + 12345) `mod` 2147483648)

checksum :: [Int] -> Integer
checksum = toInteger . foldl' (\total x -> (total * 31 + x) `mod` 1000003) 0
