-- | Four in a row: a lazy game tree, cut to a depth, and searched with alpha-beta pruning.
module Game (run) where

import Data.List (group, maximumBy, transpose)
import Data.Ord (comparing)
import Data.Tree (Tree (..), unfoldTree)

data Player = Red | Yellow deriving Eq

-- | Each column is listed from the top down.
data Position = Position {toMove :: Player, columns :: [[Player]]}

height :: Int
height = 6

moves :: Position -> [Position]
moves (Position player board) =
  [ Position (if player == Red then Yellow else Red) (before ++ (player : column) : after)
  | k <- [3, 2, 4, 1, 5, 0, 6], (before, column : after) <- [splitAt k board], length column < height ]

-- | Runs along columns, rows and diagonals, from the side of the player to move.
score :: Position -> Int
score (Position player board) = sum [worth owner (length same) | line <- lines', same@(Just owner : _) <- group line]
  where
    grid = [replicate (height - length column) Nothing ++ map Just column | column <- board]
    lines' = grid ++ transpose grid ++ diagonals grid ++ diagonals (reverse grid)
    diagonals = transpose . zipWith (\k column -> replicate k Nothing ++ column) [0 ..]
    worth owner k = (if owner == player then 1 else -1) * 8 ^ min 4 k

prune :: Int -> Tree a -> Tree a
prune depth (Node x children) = Node x (if depth == 0 then [] else map (prune (depth - 1)) children)

search :: Int -> Int -> Tree Int -> Int
search _ _ (Node value []) = value
search low high (Node _ children) = best low children
  where
    best alpha (child : rest) | alpha < high = best (max alpha (negate (search (-high) (-alpha) child))) rest
    best alpha _ = alpha

-- | The scores along a game of twenty moves, in which both sides look n moves ahead.
run :: Int -> Integer
run n = toInteger (sum (map (abs . score) (take 20 (iterate play (Position Red (replicate 7 []))))))
  where
    play position = snd (maximumBy (comparing fst) [(value next, next) | next <- moves position])
    value = negate . search (-1000000) 1000000 . fmap score . prune n . unfoldTree (\p -> (p, moves p))
