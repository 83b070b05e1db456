-- | A hidden Markov model: sampled in a state monad, and decoded in lazy arrays over any semiring.
module Markov (run) where

import Control.Monad (replicateM)
import Control.Monad.Trans.State
import Data.Array
import Random

class Semiring a where
  zero :: a
  plus, times :: a -> a -> a
  weigh :: Int -> Double -> a

newtype Likelihood = Likelihood Double

instance Semiring Likelihood where
  zero = Likelihood 0
  plus (Likelihood a) (Likelihood b) = Likelihood (a + b)
  times (Likelihood a) (Likelihood b) = Likelihood (a * b)
  weigh _ = Likelihood

-- | The most probable path, with its last state first.
data Best = Best { probability :: Double, path :: [Int] }

instance Semiring Best where
  zero = Best 0 []
  plus a b = if probability a >= probability b then a else b
  times a b = Best (probability a * probability b) (path b ++ path a)
  weigh hidden p = Best p [hidden]

data Model = Model { transitions :: Array (Int, Int) Double, emissions :: Array (Int, Int) Double }

states :: [Int]
states = [0 .. 5]

drawUniform :: State [Int] Double
drawUniform = state (\numbers -> (fromIntegral (head numbers) / 32768, tail numbers))

drawMatrix :: State [Int] (Array (Int, Int) Double)
drawMatrix = do
  rows <- replicateM (length states) (mapM (const (fmap (^ 3) drawUniform)) states)
  return (listArray ((0, 0), (last states, last states)) (concat [map (/ sum row) row | row <- rows]))

drawColumn :: Array (Int, Int) Double -> Int -> State [Int] Int
drawColumn matrix row = do
  x <- drawUniform
  return (length (takeWhile (< x) (scanl1 (+) [matrix ! (row, column) | column <- init states])))

drawSymbols :: Model -> Int -> Int -> State [Int] [Int]
drawSymbols _ _ 0 = return []
drawSymbols model current count = do
  next <- drawColumn (transitions model) current
  symbol <- drawColumn (emissions model) next
  fmap (symbol :) (drawSymbols model next (count - 1))

sumPaths :: Semiring a => Model -> [Int] -> a
sumPaths model symbols = total [table ! (count, s) | s <- states]
  where
    count = length symbols
    total = foldr plus zero
    table = array ((0, 0), (count, last states)) $
      [((0, s), if s == 0 then weigh s 1 else zero) | s <- states] ++
      [ ((t, s), total [(table ! (t - 1, r)) `times` step r s symbol | r <- states])
      | (t, symbol) <- zip [1 ..] symbols, s <- states ]
    step r s symbol = weigh s (transitions model ! (r, s) * emissions model ! (s, symbol))

runTrial :: State [Int] [Int]
runTrial = do
  model <- Model <$> drawMatrix <*> drawMatrix
  symbols <- drawSymbols model 0 100
  let Likelihood p = sumPaths model symbols
  return (round (negate (log p)) : path (sumPaths model symbols))

run :: Int -> Integer
run n = checksum (concatMap (evalState runTrial . randoms) [1 .. n])
