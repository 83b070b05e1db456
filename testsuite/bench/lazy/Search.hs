-- | Backtracking, and dynamic programming in a lazy array.
module Search (queens, editDistance) where

import Data.Array

queens :: Int -> Integer
queens n = toInteger (length (place n))
  where
    place 0 = [[]]
    place k = [q : others | others <- place (k - 1 :: Int), q <- [1 .. n], safe q others]
    safe q others = and [q /= c && abs (q - c) /= d | (d, c) <- zip [1 ..] others]

editDistance :: Int -> Integer
editDistance n = toInteger (sum [distance (text k) (text (k + 1)) | k <- [1 .. n]])
  where text k = listArray (1, 300) [toEnum (97 + (i * i + k * i) `mod` 23) | i <- [1 ..]]

distance :: Array Int Char -> Array Int Char -> Int
distance a b = table ! corner
  where
    corner = (length a, length b)
    table = listArray ((0, 0), corner) (map cell (range ((0, 0), corner)))
    cell (i, 0) = i
    cell (0, j) = j
    cell (i, j) = minimum
      [table ! (i - 1, j) + 1, table ! (i, j - 1) + 1, table ! (i - 1, j - 1) + fromEnum (a ! i /= b ! j)]
