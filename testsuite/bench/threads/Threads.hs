{-# LANGUAGE BangPatterns, MagicHash, UnboxedTuples #-}

-- Threads are forked with fork# itself, as in main.stg: forkIO would add a handler to each.
module Main (main) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import GHC.Conc
import GHC.Exts
import GHC.IO (IO (..))
import System.Environment

fork :: IO () -> IO ()
fork (IO action) = IO (\s -> case fork# action s of (# s', _ #) -> (# s', () #))

-- The sum of what the action gives for n, n - 1, ..., 1.
sumOver :: Int -> (Int -> IO Int) -> IO Int
sumOver n action = go n 0
  where
    go :: Int -> Int -> IO Int
    go 0 !total = return total
    go i !total = action i >>= \x -> go (i - 1) (total + x)
{-# INLINE sumOver #-}

forkJoin :: Int -> IO Int
forkJoin n = sumOver n $ \i -> do
  result <- newEmptyMVar
  fork (putMVar result i)
  takeMVar result

ring :: Int -> IO Int
ring laps = do
  first <- newEmptyMVar
  final <- foldM (\input _ -> link input) first [1 .. 500 :: Int]
  sumOver laps (\_ -> putMVar first 0 >> takeMVar final)
  where
    link :: MVar Int -> IO (MVar Int)
    link input = do
      output <- newEmptyMVar
      fork (forever (takeMVar input >>= \n -> putMVar output $! n + 1))
      return output

-- Four threads move a unit between neighbouring accounts, and would wait for an empty one.
transfers :: Int -> IO Int
transfers n = do
  accounts <- replicateM 4 (newTVarIO n)
  done <- newEmptyMVar
  forM_ (zip accounts (drop 1 (cycle accounts))) $ \(from, to) ->
    fork (sumOver n (\_ -> atomically (transfer from to)) >>= putMVar done)
  sumOver 4 (\_ -> takeMVar done)
  where
    transfer :: TVar Int -> TVar Int -> STM Int
    transfer from to = do
      balance <- readTVar from
      when (balance == 0) retry
      writeTVar from $! balance - 1
      other <- readTVar to
      writeTVar to $! other + 1
      return 1

-- Two threads take turns, each retrying until the other has moved.
turns :: Int -> IO Int
turns n = do
  turn <- newTVarIO 0
  fork (void (player turn 1))
  player turn 0
  where
    player :: TVar Int -> Int -> IO Int
    player turn !me = sumOver n $ \_ -> atomically $ do
      whose <- readTVar turn
      when (whose /= me) retry
      writeTVar turn $! 1 - me
      return 1

-- The primops themselves, without SomeException and its casts.
throwCatch :: Int -> IO Int
throwCatch n = sumOver n $ \i -> IO (catch# (run (failWith i)) (\e s -> (# s, e #)))
  where
    run (IO action) = action

failWith :: Int -> IO Int
failWith !i = IO (raiseIO# i)
{-# NOINLINE failWith #-}

masks :: Int -> IO Int
masks n = do
  cell <- newIORef 1
  sumOver n (\_ -> mask (\restore -> restore (readIORef cell) >>= \x -> return $! x + 1))

blocked :: Int -> IO Int
blocked n = do
  ready <- newEmptyMVar
  gate <- newEmptyMVar
  done <- newEmptyMVar
  _ <- sumOver n (\_ -> fork (putMVar ready 1 >> takeMVar gate >>= putMVar done) >> takeMVar ready)
  sumOver n (\i -> putMVar gate i >> takeMVar done)

programs :: [(String, Int -> IO Int)]
programs =
  [ ("fork_join", forkJoin), ("mvar_ring", ring), ("stm_transfers", transfers), ("stm_retry", turns)
  , ("throw_catch", throwCatch), ("mask", masks), ("blocked", blocked) ]

main :: IO ()
main = do
  [name, size] <- getArgs
  maybe (fail "no such program") (\program -> program (read size) >>= print) (lookup name programs)
