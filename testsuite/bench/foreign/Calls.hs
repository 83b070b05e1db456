{-# LANGUAGE BangPatterns #-}

-- | Sums the numbers below a count, with one call between Haskell and C for each.
module Main (main) where

import Foreign.Ptr (FunPtr)
import System.Environment (getArgs)

type Step = Int -> Int -> IO Int

foreign import ccall unsafe "add" add :: Step
foreign import ccall safe "add" addSafely :: Step
foreign import ccall safe "fold" fold :: FunPtr Step -> Int -> IO Int
foreign import ccall "wrapper" wrap :: Step -> IO (FunPtr Step)
foreign import ccall "&step" exported :: FunPtr Step
foreign export ccall step :: Step

step :: Step
step total i = pure $! total + i

calls :: Step -> Int -> IO Int
calls call count = go 0 0
  where
    go :: Int -> Int -> IO Int
    go !total i
      | i == count = pure total
      | otherwise = call total i >>= \next -> go next (i + 1)
{-# INLINE calls #-}

main :: IO ()
main = do
  [name, size] <- getArgs
  let !count = read size :: Int
  print =<< case name of
    "unsafe_call" -> calls add count
    "safe_call" -> calls addSafely count
    "callback" -> wrap step >>= \pointer -> fold pointer count
    _ -> fold exported count
