-- | Reversi on a list of lists, played by minimax against itself.
module Reversi (run) where

import Data.List (maximumBy)
import Data.Ord (comparing)
import Random

data Square = Empty | Black | White deriving (Eq, Enum)

type Board = [[Square]]
type Position = (Int, Int)

size :: Int
size = 6

getOpponent :: Square -> Square
getOpponent Black = White
getOpponent _ = Black

getSquare :: Board -> Position -> Square
getSquare board (row, column)
  | row < 0 || column < 0 || row >= size || column >= size = Empty
  | otherwise = board !! row !! column

setSquares :: Square -> [Position] -> Board -> Board
setSquares player positions board =
  [ [if (row, column) `elem` positions then player else square | (column, square) <- zip [0 ..] squares]
  | (row, squares) <- zip [0 ..] board ]

listFlips :: Board -> Square -> Position -> [Position]
listFlips board player (row, column) = concat [follow dr dc | dr <- [-1, 0, 1], dc <- [-1, 0, 1], (dr, dc) /= (0, 0)]
  where
    follow dr dc = if getSquare board (head rest) == player then line else []
      where
        ray = [(row + k * dr, column + k * dc) | k <- [1 ..]]
        (line, rest) = span ((== getOpponent player) . getSquare board) ray

listMoves :: Square -> Board -> [Board]
listMoves player board =
  [ setSquares player (position : flips) board
  | row <- [0 .. size - 1], column <- [0 .. size - 1], let position = (row, column)
  , getSquare board position == Empty, let flips = listFlips board player position, not (null flips) ]

scoreBoard :: Square -> Board -> Int
scoreBoard player board = sum
  [ if square == player then a * b else negate (a * b)
  | (a, squares) <- zip weights board, (b, square) <- zip weights squares, square /= Empty ]
  where weights = [4, 1, 2, 2, 1, 4]

search :: Int -> Square -> Board -> Int
search depth player board
  | depth == 0 || null moves = scoreBoard player board
  | otherwise = maximum [negate (search (depth - 1) (getOpponent player) next) | next <- moves]
  where moves = listMoves player board

-- | The first moves are picked by the given numbers, so that games differ.
play :: [Int] -> Square -> Board -> Board
play opening player board = case (listMoves player board, opening) of
  ([], _) -> board
  (moves, pick : picks) -> play picks other (moves !! (pick `mod` length moves))
  (moves, []) -> play [] other (snd (maximumBy (comparing fst) [(negate (search 2 other m), m) | m <- moves]))
  where other = getOpponent player

run :: Int -> Integer
run n = checksum [fromEnum square | seed <- [1 .. n], square <- concat (play (take 4 (randoms seed)) Black start)]
  where
    start = setSquares Black [(2, 3), (3, 2)] (setSquares White [(2, 2), (3, 3)] blank)
    blank = replicate size (replicate size Empty)
