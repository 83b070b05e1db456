-- | Runs at compile time on GHC's runtime, and at run time on Reprise's.
module Strict (Pair (..), tripleBoth, incrementThroughC, chooseBoth) where

import Control.Shift
import Foreign (FunPtr)
import Foreign.C

data Pair = Pair !Int !Double deriving (Show)

foreign import ccall "triple" triple :: CInt -> CInt
foreign import ccall "wrapper" wrap :: (Int -> Int) -> IO (FunPtr (Int -> Int))
foreign import ccall "dynamic" unwrap :: FunPtr (Int -> Int) -> Int -> Int

tripleBoth :: Pair -> Pair
tripleBoth = \case Pair n x -> Pair (fromIntegral (triple (fromIntegral n))) (3 * x)

incrementThroughC :: Int -> IO Int
incrementThroughC n = (`unwrap` n) <$> wrap (+ 1)

chooseBoth :: IO [Int]
chooseBoth = reset $ (\n -> [10 * n :: Int]) <$> shift (\k -> (++) <$> applyContinuation k 1 <*> (applyContinuation k 2 :: IO [Int]))
