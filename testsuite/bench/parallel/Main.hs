{-# LANGUAGE BangPatterns #-}
-- | Usage: PROGRAM SIZE. The work does not depend on the number of capabilities.
module Main (main) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import Data.List (foldl')
import qualified Data.Map.Strict as Map
import GHC.Clock (getMonotonicTime)
import GHC.Conc
import System.Environment (getArgs)
import System.Mem (performMajorGC)

import Search (countQueens)
import Workers (runWorkers)

-- | Builds and sums a map of 1,000 pseudo-random keys, which is garbage afterwards.
sumMap :: Int -> Int
sumMap seed = Map.foldlWithKey' (\total key value -> (total + key * value) `rem` 1000003) 0 table
  where
    table = foldl' (\partial key -> Map.insertWith (+) (key `rem` 4096) 1 partial) Map.empty (take 1000 keys)
    keys = iterate (\key -> (key * 1103515245 + 12345) `rem` 2147483647) seed

runAllocatingWorkers :: Int -> IO Int
runAllocatingWorkers mapCount =
  sum <$> runWorkers [evaluate (foldl' (+) 0 (map sumMap [first, first + 8 .. mapCount])) | first <- [1 .. 8]]

-- | @parMap rseq@ of the parallel package, which the peers do not have.
parMap :: (a -> b) -> [a] -> [b]
parMap function items = foldr par () results `pseq` results
  where results = map function items

-- | Passes two tokens around a ring of 500 threads, each of which increments them.
runRing :: Int -> IO Int
runRing lapCount = do
  first <- newEmptyMVar
  let addLink input _ = do
        output <- newEmptyMVar
        output <$ forkIO (replicateM_ (2 * lapCount) (takeMVar input >>= \ !token -> putMVar output $! token + 1))
  final <- foldM addLink first [1 .. 500 :: Int]
  replicateM_ 2 (putMVar first 0)
  replicateM_ (2 * (lapCount - 1)) (takeMVar final >>= putMVar first)
  sum <$> replicateM 2 (takeMVar final)

-- | Four threads transfer between four accounts, and count the transfers in one variable.
runTransfers :: Int -> IO Int
runTransfers transferCount = do
  accounts <- replicateM 4 (newTVarIO 0)
  counter <- newTVarIO 0
  let add variable amount = readTVar variable >>= \value -> writeTVar variable $! value + amount
      transfer index = atomically $
        add (accounts !! (index `rem` 4)) (-1) >> add (accounts !! ((index + 1) `rem` 4)) 1 >> add counter 1
  _ <- runWorkers [mapM_ transfer [first .. first + transferCount - 1] | first <- [0 .. 3]]
  sum <$> mapM readTVarIO (counter : accounts)

data Tree = Leaf | Node !Tree {-# UNPACK #-} !Int !Tree

-- | A node takes 32 bytes.
buildTree :: Int -> Int -> Tree
buildTree low high
  | low > high = Leaf
  | otherwise = Node (buildTree low (middle - 1)) middle (buildTree (middle + 1) high)
  where middle = (low + high) `quot` 2

countNodes :: Tree -> Int
countNodes Leaf = 0
countNodes (Node left _ right) = countNodes left + 1 + countNodes right

-- | Writes the mean wall time of three major collections to the file @pause@.
measureMajorPause :: Int -> IO Int
measureMajorPause megabytes = do
  tree <- evaluate (buildTree 1 (megabytes * 31250))
  performMajorGC
  start <- getMonotonicTime
  replicateM_ 3 performMajorGC
  end <- getMonotonicTime
  writeFile "pause" (show ((end - start) / 3) ++ "\n")
  evaluate (countNodes tree)

main :: IO ()
main = do
  [name, argument] <- getArgs
  let size = read argument
  print =<< case name of
    "workers" -> runAllocatingWorkers size
    "par_map" -> evaluate (sum (parMap (\first -> foldl' (+) 0 (map sumMap [first .. first + 9])) [1, 11 .. size]))
    "search" -> countQueens size
    "mvar_ring" -> runRing size
    "stm_contended" -> runTransfers size
    "major_pause" -> measureMajorPause size
    _ -> fail ("there is no program called " ++ name)
