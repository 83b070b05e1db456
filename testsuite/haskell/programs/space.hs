{-# OPTIONS_GHC -with-rtsopts=-K1m #-}
-- Chains of update frames, and weak pointers whose keys are Ints.
import Control.Concurrent
import Control.Monad
import Data.IORef
import System.Environment
import System.Mem
import System.Mem.Weak

keepIf :: Bool -> a -> [a] -> [a]
keepIf condition x rest = if condition then x : rest else rest
{-# NOINLINE keepIf #-}

multiples :: Int -> Int -> [Int]
multiples step n = n `seq` keepIf (n `rem` step == 0) n (multiples step (n + 1))

main :: IO ()
main = do
  n <- length <$> getArgs
  print (take 2 (multiples 200000 (n + 1)))
  print (take 2 (multiples 300000 1))
  holder <- newIORef $! n + 123456
  finalised <- newEmptyMVar
  weak <- readIORef holder >>= \key -> mkWeakPtr key (Just (putMVar finalised ()))
  performGC
  deRefWeak weak >>= print . void
  writeIORef holder 0
  performGC
  takeMVar finalised
  deRefWeak weak >>= print . void
