{-# LANGUAGE BangPatterns, OverloadedStrings #-}
-- Programs over containers and text. main.stg has the same programs for the STG library.
module Main (main) where

import Data.Bits (shiftR)
import qualified Data.ByteString as ByteString
import Data.Char (isDigit, ord)
import Data.List (foldl')
import qualified Data.Map.Strict as Map
import qualified Data.IntMap.Strict as IntMap
import qualified Data.Set as Set
import Data.Text (Text)
import qualified Data.Text as Text
import Data.Text.Encoding (decodeUtf8, encodeUtf8)
import qualified Data.Text.Lazy as Lazy
import qualified Data.Text.Lazy.Builder as Builder
import Data.Text.Lazy.Builder.Int (decimal)
import System.Environment (getArgs)

-- A scattered number below the bound.
scatter :: Int -> Int -> Int
scatter bound i = fromIntegral (fromIntegral (i * i * 6364136223846793005) `shiftR` 33 :: Word) `rem` bound

-- Folds over the numbers from 1 to n.
loop :: Int -> a -> (a -> Int -> a) -> a
loop n initial step = go initial 1
  where go !total i = if i > n then total else go (step total i) (i + 1)
{-# INLINE loop #-}

sumOver :: Int -> (Int -> Int) -> Int
sumOver n f = loop n 0 (\total i -> total + f i)
{-# INLINE sumOver #-}

makeMap :: Int -> Int -> Map.Map Int Int
makeMap count bound = loop count Map.empty (\m i -> Map.insert (scatter bound i) i m)

mapInsert, mapLookup, mapDelete, mapCount, mapBulk, mapPairKeys, mapStringKeys, setAlgebra, hashTable :: Int -> Int
mapInsert n = Map.size (makeMap n n)
mapLookup n = let !m = makeMap 50000 100000 in sumOver n (\i -> Map.findWithDefault 0 (scatter 100000 i) m)
mapDelete n = sumOver n (\r ->
  Map.size (loop 10000 (makeMap 10000 (20000 + r)) (\m i -> Map.delete (scatter (20000 + r) (2 * i)) m)))
mapCount n = Map.foldlWithKey' (\total k v -> total + k * v) 0
  (loop n Map.empty (\m i -> Map.insertWith (+) (scatter 1000 i) 1 m))
mapBulk n = sumOver n (\r ->
  let m = Map.fromList [(i, i + r) | i <- [1 .. 10000]]
  in sum (map snd (Map.toList (Map.unionWith (+) m (Map.filter even (Map.map (* 3) m))))))
mapPairKeys n = Map.size (loop n Map.empty (\m i -> Map.insert (scatter 100 i, scatter 101 (i + 1)) i m))
mapStringKeys n = Map.size (loop n Map.empty (\m i -> Map.insert ("name" ++ show (scatter 5000 i)) i m))
setAlgebra n = sumOver n (\r ->
  let a = Set.fromList [scatter 10000 (i + r) | i <- [1 .. 5000]]
      b = Set.fromList [3 * i + r | i <- [1 .. 5000]]
  in Set.size (Set.union a b) + Set.size (Set.intersection a b) + Set.size (Set.difference a b))

-- containers has no hash table, and IntMap is its fastest structure for these keys.
hashTable n = IntMap.size (loop n IntMap.empty (\m i ->
  let key = scatter 100000 i in if IntMap.member key m then IntMap.delete key m else IntMap.insert key i m))

-- Lines of ten words, some of which are not ASCII.
makeDocument :: Int -> Text
makeDocument count = Lazy.toStrict (Builder.toLazyText (foldMap makeWord [1 .. count]))
  where
    makeWord i = Builder.fromText (if i `rem` 7 == 0 then "größe" else "word") <> decimal (scatter 5000 i)
      <> Builder.singleton (if i `rem` 10 == 0 then '\n' else ' ')

-- Sums a function of n different suffixes of one document.
sumOverDocuments :: Int -> (Text -> Int) -> Int
sumOverDocuments n f = let !document = makeDocument 20000 in sumOver n (\r -> f (Text.drop r document))
{-# INLINE sumOverDocuments #-}

checksum :: Text -> Int
checksum = Text.foldl' (\total c -> total + ord c) 0

textBuilder, textSplit, textSearch, textTraverse, textPack, textUtf8, wordFrequency :: Int -> Int
textBuilder n = sumOver n (\r -> Text.length (makeDocument (20000 + r)))
textSplit n = sumOverDocuments n (Text.length . Text.unlines . map (Text.unwords . reverse . Text.words) . Text.lines)
textSearch n = sumOverDocuments n (\t ->
  Text.count "word12" t + Text.length (Text.replace "größe" "size" t) + length (Text.splitOn "99" t))
textTraverse n = sumOverDocuments n (\t ->
  checksum (Text.reverse (Text.filter (not . isDigit) (Text.map (\c -> if c == ' ' then '_' else c) t))))
textPack n = sumOverDocuments n (\t -> Text.length (Text.pack (filter (/= 'o') (Text.unpack t))))
textUtf8 n = sumOverDocuments n (\t -> ByteString.length (encodeUtf8 (decodeUtf8 (encodeUtf8 t))))
wordFrequency n = sumOverDocuments n (Map.size . foldl' (\m w -> Map.insertWith (+) w (1 :: Int) m) Map.empty . Text.words)

programs :: [(String, Int -> Int)]
programs =
  [ ("map_insert", mapInsert), ("map_lookup", mapLookup), ("map_delete", mapDelete), ("map_count", mapCount)
  , ("map_bulk", mapBulk), ("map_pair_keys", mapPairKeys), ("map_string_keys", mapStringKeys)
  , ("set_algebra", setAlgebra), ("hash_table", hashTable), ("text_builder", textBuilder)
  , ("text_split", textSplit), ("text_search", textSearch), ("text_traverse", textTraverse)
  , ("text_pack", textPack), ("text_utf8", textUtf8), ("word_frequency", wordFrequency) ]

main :: IO ()
main = do
  [name, size] <- getArgs
  maybe (error ("no program called " ++ name)) (\program -> print (program (read size))) (lookup name programs)
