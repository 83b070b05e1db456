-- | Sudoku, by pruning a matrix of candidates and branching on the smallest cell.
module Sudoku (run) where

import Data.List (sortOn, transpose, (\\))
import Random

type Matrix a = [[a]]
type Candidates = [Int]

splitEvery :: Int -> [a] -> [[a]]
splitEvery _ [] = []
splitEvery k xs = take k xs : splitEvery k (drop k xs)

-- | Like transpose, this is its own inverse.
boxes :: Matrix a -> Matrix a
boxes = map concat . concatMap transpose . splitEvery 3 . map (splitEvery 3)

isSingle :: [a] -> Bool
isSingle xs = length xs == 1

prune :: Matrix Candidates -> Matrix Candidates
prune = pruneBy boxes . pruneBy transpose . pruneBy id
  where
    pruneBy view = view . map pruneRow . view
    pruneRow row = [if isSingle cell then cell else cell \\ fixed | cell <- row]
      where fixed = concat (filter isSingle row)

isConsistent :: Matrix Candidates -> Bool
isConsistent grid = all (notElem []) grid && all isValid (grid ++ transpose grid ++ boxes grid)
  where
    isValid row = isDistinct [digit | [digit] <- row]
    isDistinct [] = True
    isDistinct (x : xs) = x `notElem` xs && isDistinct xs

branch :: Matrix Candidates -> [Matrix Candidates]
branch grid = [splitEvery 9 (take index cells ++ [digit] : drop (index + 1) cells) | digit <- cells !! index]
  where
    cells = concat grid
    (_, index) = minimum [(length cell, i) | (cell, i) <- zip cells [0 ..], not (isSingle cell)]

solve :: Matrix Candidates -> [Matrix Int]
solve grid
  | not (isConsistent pruned) = []
  | all (all isSingle) pruned = [map concat pruned]
  | pruned /= grid = solve pruned
  | otherwise = concatMap solve (branch pruned)
  where pruned = prune grid

-- | Relabels a solved grid and erases some of its cells.
generatePuzzle :: Int -> Matrix Candidates
generatePuzzle seed = splitEvery 9
  [ if even chance then [digits !! ((3 * row + row `div` 3 + column) `mod` 9)] else [1 .. 9]
  | (row, column, chance) <- zip3 (concatMap (replicate 9) [0 .. 8]) (cycle [0 .. 8]) (randoms seed) ]
  where digits = map snd (sortOn fst (zip (randoms (seed + 1)) [1 .. 9]))

run :: Int -> Integer
run n = checksum [digit | seed <- [1 .. n], grid <- take 2 (solve (generatePuzzle seed)), digit <- concat grid]
