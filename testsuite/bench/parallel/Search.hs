{-# LANGUAGE BangPatterns #-}
-- | Backtracking search, in which several threads resume one multi-shot continuation at once.
module Search (countQueens) where

import Control.Monad (foldM)
import Control.Prompt

import Workers (runWorkers)

-- | Resumes the search once for each column, and adds the results.
chooseColumn :: PromptTag Int -> Bool -> Int -> IO Int
chooseColumn tag isParallel size = control0 tag $ \continuation ->
  let resume column = prompt tag (continuation (pure column))
  in if isParallel
       then sum <$> runWorkers (map resume [1 .. size])
       else foldM (\ !total column -> (total +) <$> resume column) 0 [1 .. size]

isSafe :: Int -> [Int] -> Bool
isSafe column = check 1
  where
    check !_ [] = True
    check distance (other : rest) = column /= other && abs (column - other) /= distance && check (distance + 1) rest

-- | The choices for the first two rows are explored in parallel.
countQueens :: Int -> IO Int
countQueens size = do
  tag <- newPromptTag
  let placeRows 0 = pure []
      placeRows row = do
        columns <- placeRows (row - 1)
        column <- chooseColumn tag (row <= 2) size
        if isSafe column columns then pure (column : columns) else control0 tag (\_ -> pure 0)
  prompt tag (1 <$ placeRows size)
