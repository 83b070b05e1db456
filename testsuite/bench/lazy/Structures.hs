-- | Large live data: lists, strings and the trees of the containers package.
module Structures (mergeSort, wordCount, shortestPaths) where

import qualified Data.IntMap.Strict as IntMap
import Data.List (sort)
import qualified Data.Map.Strict as Map
import qualified Data.Set as Set

import Random (checksum, randoms)

mergeSort :: Int -> Integer
mergeSort n = checksum (sort (take n (randoms 1)))

wordCount :: Int -> Integer
wordCount n = checksum (Map.elems (Map.fromListWith (+) [(word, 1) | word <- words text]))
  where text = unwords [show (x `mod` 5000) | x <- take n (randoms 2)]

-- | Dijkstra's algorithm on a graph of n nodes.
shortestPaths :: Int -> Integer
shortestPaths n = checksum (IntMap.elems (visit (Set.singleton (0, 0)) IntMap.empty))
  where
    edges node = [((node * 7 + r) `mod` n, r `mod` 100) | r <- take 5 (randoms node)]
    visit frontier done = case Set.minView frontier of
      Nothing -> done
      Just ((cost, node), rest)
        | node `IntMap.member` done -> visit rest done
        | otherwise -> visit (foldr Set.insert rest [(cost + w, next) | (next, w) <- edges node])
                             (IntMap.insert node cost done)
