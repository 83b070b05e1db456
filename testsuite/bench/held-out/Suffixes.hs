-- | A suffix tree that grows as it is explored, and is kept for more queries.
module Suffixes (run) where

import Data.List (isPrefixOf, tails)

import Random (checksum, randoms)

-- | A node knows how many suffixes pass through it.
data Tree = Leaf String | Branch Int [(Char, Tree)]

build :: [String] -> Tree
build [suffix] = Leaf suffix
build suffixes = Branch (length suffixes)
  [(c, build rests) | c <- "acgt", let rests = [rest | first : rest <- suffixes, first == c], not (null rests)]

occurrences :: Tree -> String -> Int
occurrences (Leaf suffix) needle = fromEnum (needle `isPrefixOf` suffix)
occurrences (Branch count _) [] = count
occurrences (Branch _ edges) (c : rest) = maybe 0 (`occurrences` rest) (lookup c edges)

longestRepeat :: Tree -> Int
longestRepeat (Leaf _) = -1
longestRepeat (Branch _ edges) = 1 + maximum (-1 : map (longestRepeat . snd) edges)

-- | Indexes a genome of n bases, finds its longest repeat, and counts some motifs.
run :: Int -> Integer
run n = checksum (longestRepeat tree : [occurrences tree (bases (4 + k `mod` 8) k) | k <- [1 .. n `div` 4]])
  where
    bases count seed = ["acgt" !! (r `div` 8192) | r <- take count (randoms seed)]
    tree = build (tails (bases n 0))
