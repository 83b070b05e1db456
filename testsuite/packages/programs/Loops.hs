{-# LANGUAGE DeriveGeneric, OverloadedStrings #-}

-- | Usage: library-loops NAME ROUNDS. Ordinary work in aeson, text, bytestring and vector.
module Main (main) where

import Control.Monad (forM_, when)
import Data.Aeson (FromJSON, ToJSON, decode, encode)
import qualified Data.ByteString.Builder as Builder
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.ByteString.Lazy as Lazy
import Data.Char (isAlpha, ord)
import qualified Data.Map.Strict as Map
import qualified Data.Text as Text
import Data.Text.Encoding (decodeUtf8, encodeUtf8)
import qualified Data.Vector as Boxed
import qualified Data.Vector.Unboxed as Unboxed
import qualified Data.Vector.Unboxed.Mutable as Mutable
import GHC.Generics (Generic)
import System.Environment (getArgs)
import System.Exit (die)

data Order = Order {orderId :: Int, customer :: Text.Text, prices :: [Double], labels :: Map.Map Text.Text Bool}
  deriving (Eq, Generic)

instance FromJSON Order
instance ToJSON Order

roundTripJson :: Int -> Int
roundTripJson seed = if decode encoded == Just orders then fromIntegral (Lazy.length encoded) else 0
  where
    encoded = encode orders
    orders = [ Order index (Text.pack ("Zoë \"" ++ show (seed * index))) [fromIntegral (index + k) / 8 | k <- [1 .. 5]]
                 (Map.fromList [("paid", even index), ("sent", odd seed)])
             | index <- [1 .. 1000] ]

countWords :: Int -> Int
countWords seed = Map.size counts + Text.length (decodeUtf8 (encodeUtf8 (Text.replace "ab" "é" source)))
  where
    source = Text.unfoldrN 100000 (\n -> Just (Text.index "abcdE \nß" (n `div` 65536 `mod` 8), nextRandom n)) seed
    counts = Map.fromListWith (+) [(Text.toLower (Text.filter isAlpha word), 1 :: Int) | word <- Text.words source]

sumColumns :: Int -> Int
sumColumns seed = sum [n | line <- Bytes.lines table, Just (n, _) <- map Bytes.readInt (Bytes.split ',' line)]
  + Bytes.foldl' (\hash c -> (hash * 31 + ord c) `rem` 1000003) 0 (Bytes.map succ table)
  where
    table = Lazy.toStrict $ Builder.toLazyByteString $
      foldMap (\n -> Builder.intDec n <> Builder.char7 (if n `mod` 7 == 0 then '\n' else ',')) (take 20000 (iterate nextRandom seed))

sieveAndScan :: Int -> Int
sieveAndScan seed = Unboxed.sum (Unboxed.zipWith (*) primes (Unboxed.scanl' (+) seed primes)) `mod` 1000003
  + Boxed.length (Boxed.filter even (Boxed.accum (+) (Boxed.replicate 1000 0) [(p `mod` 1000, p) | p <- Unboxed.toList primes]))
  where
    limit = 300000 + seed
    primes = Unboxed.findIndices id $ Unboxed.create $ do
      isPrime <- Mutable.replicate limit True
      forM_ [2 .. 600] $ \n -> Mutable.read isPrime n >>= \found ->
        when found (forM_ [n * n, n * n + n .. limit - 1] (\multiple -> Mutable.write isPrime multiple False))
      pure isPrime

nextRandom :: Int -> Int
nextRandom n = (n * 1103515245 + 12345) `mod` 2147483648

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  [name, rounds] | Just work <- lookup name programs -> print (sum (map work [1 .. read rounds]))
  _ -> die "usage: library-loops (aeson | text | bytestring | vector) ROUNDS"
  where programs = [("aeson", roundTripJson), ("text", countWords), ("bytestring", sumColumns), ("vector", sieveAndScan)]
