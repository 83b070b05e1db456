-- | Dynamic programming in lazy immutable arrays: knapsack, matrix chains and making change.
module Planning (run) where

import Data.Array
import Random

data Item = Item { weight :: Int, value :: Int }
data Product = Factor Int | Multiply Product Product

tabulate :: Ix i => (i, i) -> (i -> a) -> Array i a
tabulate limits f = array limits [(i, f i) | i <- range limits]

-- | The indices of the most valuable items that fit in the capacity.
packItems :: Int -> [Item] -> [Int]
packItems capacity list = recover count capacity
  where
    count = length list
    items = listArray (1, count) list
    table = tabulate ((0, 0), (count, capacity)) best
    best (0, _) = 0
    best (i, room)
      | weight item > room = table ! (i - 1, room)
      | otherwise = max (table ! (i - 1, room)) (value item + table ! (i - 1, room - weight item))
      where item = items ! i
    recover 0 _ = []
    recover i room
      | table ! (i, room) == table ! (i - 1, room) = recover (i - 1) room
      | otherwise = i : recover (i - 1) (room - weight (items ! i))

-- | The cheapest order in which to multiply matrices of the given dimensions.
orderChain :: [Int] -> (Int, Product)
orderChain list = table ! (1, count)
  where
    count = length list - 1
    dimensions = listArray (0, count) list
    table = tabulate ((1, 1), (count, count)) best
    best (i, j)
      | i >= j = (0, Factor i)
      | otherwise = foldr1 cheaper [combine i k j | k <- [i .. j - 1]]
    combine i k j = (a + b + dimensions ! (i - 1) * dimensions ! k * dimensions ! j, Multiply left right)
      where
        (a, left) = table ! (i, k)
        (b, right) = table ! (k + 1, j)
    cheaper x y = if fst x <= fst y then x else y

listDepths :: Product -> [Int]
listDepths (Factor _) = [0]
listDepths (Multiply left right) = map (+ 1) (listDepths left ++ listDepths right)

-- | How many amounts up to the limit need each number of coins.
countCoins :: [Int] -> Int -> [Int]
countCoins coins limit = elems (accumArray (+) 0 (0, maximum fewest) [(k, 1) | k <- elems fewest])
  where
    fewest = tabulate (0, limit) best
    best 0 = 0
    best amount = 1 + minimum [fewest ! (amount - coin) | coin <- coins, coin <= amount]

solveProblems :: Int -> [Int]
solveProblems seed = packItems 300 items ++ cost : listDepths order ++ countCoins (1 : take 6 numbers) 2000
  where
    numbers = [2 + r `mod` 47 | r <- randoms seed]
    items = take 40 (zipWith Item numbers (drop 40 numbers))
    (cost, order) = orderChain (take 36 numbers)

run :: Int -> Integer
run n = checksum (concatMap solveProblems [1 .. n])
