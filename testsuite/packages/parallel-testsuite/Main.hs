-- | Each strategy preserves its argument's value, and its sparks run on another capability.
module Main (main) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad (forM_, unless, when)
import Control.Parallel.Strategies
import System.Exit (die)
import System.IO.Unsafe (unsafeInterleaveIO)

strategies :: [(String, Strategy [[Int]])]
strategies =
  [ ("parList", parList rdeepseq), ("parListChunk", parListChunk 7 rdeepseq), ("parListN", parListN 50 rdeepseq)
  , ("parBuffer", parBuffer 20 rdeepseq), ("parTraversable", parTraversable rseq), ("evalList", evalList rpar)
  , ("parMap", pure . parMap rdeepseq id), ("rparWith", rparWith (parList (parListChunk 100 rseq))) ]

makeRows :: Int -> [[Int]]
makeRows seed = [[gcd (row + seed) column | column <- [1 .. 1000]] | row <- [1 .. 500]]
{-# NOINLINE makeRows #-}

-- | The main thread blocks without demanding the elements, so only sparks can evaluate them.
checkSparksRun :: Strategy [()] -> IO ()
checkSparksRun strategy = do
  evaluated <- newChan
  elements <- mapM (unsafeInterleaveIO . writeChan evaluated) [1 .. 10 :: Int]
  sparked <- evaluate (elements `using` strategy)
  forM_ elements (const (readChan evaluated))
  mapM_ evaluate sparked

main :: IO ()
main = do
  forM_ (zip [1 ..] strategies) $ \(seed, (name, strategy)) -> do
    let expected = [sum [gcd (row + seed) column | column <- [1 .. 1000]] | row <- [1 .. 500]]
    unless (map sum (makeRows seed `using` strategy) == expected) (die ("FAIL " ++ name))
  capabilityCount <- getNumCapabilities
  when (capabilityCount > 1) $ mapM_ checkSparksRun [parList rseq, parList rdeepseq, evalList rpar]
