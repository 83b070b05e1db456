{-# LANGUAGE BangPatterns, GADTs #-}
-- | The programs of Effects.hs that have effects, written with "Control.Handler" in place of the primops.
module Main (main) where

import Control.Handler
import Data.IORef
import System.Environment (getArgs)
import System.Exit (die)

data Abort a where Abort :: Abort a
data Emit a where Emit :: !Int -> Emit ()
data Input a where Input :: Input Int
data Prime a where Prime :: !Int -> Prime Bool

data Search x a where
  Pick :: Search x x
  Fail :: Search x a

data Tree = Leaf | Node !Tree !Int !Tree
data Step = Done | Yield !Int (IO Step)

makeTree :: Int -> Tree
makeTree 0 = Leaf
makeTree height = let child = makeTree (height - 1) in Node child height child

mix :: Int -> Int -> Int
mix x y = abs (x - 503 * y + 37) `rem` 1009

handleAbort :: r -> (Handler Abort -> IO r) -> IO r
handleAbort result = handle (\Abort _ -> return result)

sumEmitted :: (Handler Emit -> IO ()) -> IO Int
sumEmitted body = do
  total <- newIORef 0
  handle (\(Emit x) resume -> modifyIORef' total (+ x) >> resume ()) body
  readIORef total

countdown :: Int -> IO Int
countdown n = runState n loop
  where
    loop state = do
      i <- get state
      if i == 0 then return i else put state (i - 1) >> loop state

productEarly :: Int -> IO Int
productEarly n = loop n 0
  where
    numbers = [1000, 999 .. 0]
    loop 0 !total = return total
    loop i !total = handleAbort 0 (`multiply` numbers) >>= \p -> loop (i - 1) (total + p)

multiply :: Handler Abort -> [Int] -> IO Int
multiply !_ [] = return 1
multiply early (0 : _) = perform early Abort
multiply early (x : xs) = do { p <- multiply early xs; return $! x * p }

iterator :: Int -> IO Int
iterator n = sumEmitted (`loop` 0)
  where
    loop output !i
      | i > n = return ()
      | otherwise = perform output (Emit i) >> loop output (i + 1)

nqueens :: Int -> IO Int
nqueens n = handle count (\search -> place search n >> return 1)
  where
    count :: Search Int a -> (a -> IO Int) -> IO Int
    count Fail _ = return 0
    count Pick resume = loop 1 0
      where
        loop !row !total
          | row > n = return total
          | otherwise = resume row >>= \solutions -> loop (row + 1) (total + solutions)

place :: Handler (Search Int) -> Int -> IO [Int]
place _ 0 = return []
place search column = do
  queens <- place search (column - 1)
  queen <- perform search Pick
  if isSafe queen 1 queens then return (queen : queens) else perform search Fail

isSafe :: Int -> Int -> [Int] -> Bool
isSafe !_ !_ [] = True
isSafe q d (p : ps) = q /= p && q /= p + d && q /= p - d && isSafe q (d + 1) ps

generator :: Int -> IO Int
generator height = drain 0 (handle suspend (\output -> walk output (makeTree height) >> return Done))
  where
    suspend :: Emit a -> (a -> IO Step) -> IO Step
    suspend (Emit x) resume = return (Yield x (resume ()))
    walk _ Leaf = return ()
    walk output (Node left x right) = walk output left >> perform output (Emit x) >> walk output right
    drain !total next = next >>= \step -> case step of
      Done -> return total
      Yield x rest -> drain (total + x) rest

-- | Resumes each choice both ways, and combines the results.
searchBoth :: r -> (r -> r -> r) -> Search Bool a -> (a -> IO r) -> IO r
searchBoth failure _ Fail _ = return failure
searchBoth _ combine Pick resume = do { a <- resume True; b <- resume False; return $! combine a b }

treeExplore :: Int -> IO Int
treeExplore height = do
  state <- newIORef 0
  let tree = makeTree height
      explore _ Leaf = readIORef state
      explore search (Node left x right) = do
        goesLeft <- perform search Pick
        modifyIORef' state (`mix` x)
        below <- explore search (if goesLeft then left else right)
        return $! mix x below
      loop :: Int -> IO Int
      loop 0 = readIORef state
      loop i = do
        results <- handle (searchBoth [] append) (\search -> do { !x <- explore search tree; return [x] })
        writeIORef state $! maximum results
        loop (i - 1)
  loop 10

append :: [Int] -> [Int] -> [Int]
append [] ys = ys
append (x : xs) ys = let !rest = append xs ys in x : rest

triples :: Int -> IO Int
triples n = handle (searchBoth 0 (\a b -> (a + b) `rem` modulus)) $ \search -> do
  a <- choose search n
  b <- choose search (a - 1)
  c <- choose search (b - 1)
  if a + b + c == n then return $! (53 * a + 2809 * b + 148877 * c) `rem` modulus else perform search Fail
  where modulus = 1000000007

choose :: Handler (Search Bool) -> Int -> IO Int
choose search !limit
  | limit < 1 = perform search Fail
  | otherwise = perform search Pick >>= \isChosen -> if isChosen then return limit else choose search (limit - 1)

parsingDollars :: Int -> IO Int
parsingDollars n = do
  line <- newIORef (0 :: Int)
  remaining <- newIORef (0 :: Int)
  sumEmitted $ \output -> handleAbort () $ \stop ->
    let (dollar, newline) = (36, 10 :: Int)
        feed :: Input a -> (a -> IO ()) -> IO ()
        feed Input resume = do
          i <- readIORef line
          j <- readIORef remaining
          if i > n then perform stop Abort
          else if j == 0 then do { writeIORef line $! i + 1; writeIORef remaining $! i + 1; resume newline }
          else do { writeIORef remaining $! j - 1; resume dollar }
        parse !count input = do
          c <- perform input Input
          if c == dollar then parse (count + 1) input
          else if c == newline then perform output (Emit count) >> parse 0 input
          else perform stop Abort
    in handle feed (parse 0)

resumeNontail :: Int -> IO Int
resumeNontail n = repeatRun (1000 :: Int) 0
  where
    repeatRun 0 !value = return value
    repeatRun count !value = handle mixResult (loop value n) >>= repeatRun (count - 1)
    mixResult :: Emit a -> (a -> IO Int) -> IO Int
    mixResult (Emit x) resume = do { y <- resume (); return $! mix x y }
    loop value 0 _ = return value
    loop value i operator = perform operator (Emit i) >> loop value (i - 1) operator

handlerSieve :: Int -> IO Int
handlerSieve n = handle (\(Prime _) resume -> resume True) (sieve 2 0)
  where
    sieve :: Int -> Int -> Handler Prime -> IO Int
    sieve !i !total outer
      | i >= n = return total
      | otherwise = do
          isPrime <- perform outer (Prime i)
          if isPrime then handle (testDivisor outer i) (sieve (i + 1) (total + i)) else sieve (i + 1) total outer

testDivisor :: Handler Prime -> Int -> Prime a -> (a -> IO r) -> IO r
testDivisor outer divisor (Prime candidate) resume
  | candidate `rem` divisor == 0 = resume False
  | otherwise = perform outer (Prime candidate) >>= resume

programs :: [(String, Int -> IO Int)]
programs =
  [ ("countdown", countdown), ("product_early", productEarly), ("iterator", iterator), ("nqueens", nqueens)
  , ("generator", generator), ("tree_explore", treeExplore), ("triples", triples)
  , ("parsing_dollars", parsingDollars), ("resume_nontail", resumeNontail), ("handler_sieve", handlerSieve) ]

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  [name, size] | Just program <- lookup name programs -> program (read size) >>= print
  _ -> die ("expected NAME SIZE, where NAME is one of: " ++ unwords (map fst programs))
