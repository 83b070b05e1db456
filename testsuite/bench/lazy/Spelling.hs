-- | A spelling corrector, over strings and association lists.
module Spelling (run) where

import Data.Char (isAlpha, ord, toLower)
import Data.List (nub, sortBy)
import Data.Maybe (fromMaybe)
import Data.Ord (comparing)
import Random

type Dictionary = [(String, Int)]

corpus :: String
corpus = unlines
  [ "The river leaves the hills above the town and turns east along the old wall."
  , "Boats carry grain and timber down to the coast, and return with salt and cloth."
  , "In winter the water rises, and the lower streets of the town are often closed."
  , "A stone bridge with seven arches joins the market to the station and the mill."
  , "Most people work in the fields, though some still build boats near the bridge." ]

normalise :: String -> [String]
normalise = words . map (\c -> if isAlpha c then toLower c else ' ')

countWords :: [String] -> Dictionary
countWords = foldl add []
  where
    add [] word = [(word, 1)]
    add ((key, count) : rest) word
      | key == word = (key, count + 1) : rest
      | otherwise = (key, count) : add rest word

listEdits :: String -> [String]
listEdits word = deletions ++ swaps ++ replacements ++ insertions
  where
    splits = [splitAt i word | i <- [0 .. length word]]
    deletions = [front ++ back | (front, _ : back) <- splits]
    swaps = [front ++ [b, a] ++ back | (front, a : b : back) <- splits]
    replacements = [front ++ [c] ++ back | (front, _ : back) <- splits, c <- ['a' .. 'z']]
    insertions = [front ++ [c] ++ back | (front, back) <- splits, c <- ['a' .. 'z']]

suggest :: Dictionary -> String -> [String]
suggest dictionary word = reverse (sortBy (comparing frequency) candidates)
  where
    candidates = nub [edit | edit <- listEdits word, edit `elem` map fst dictionary]
    frequency candidate = fromMaybe 0 (lookup candidate dictionary)

misspell :: Int -> String -> String
misspell seed word
  | seed `mod` 3 == 0 = word
  | otherwise = edits !! (seed `mod` length edits)
  where edits = listEdits word

describeWord :: Dictionary -> Int -> String -> String
describeWord dictionary position word = show position ++ ": " ++ case lookup word dictionary of
  Just count -> word ++ " occurs " ++ show count ++ " times"
  Nothing -> show word ++ " may be " ++ unwords (suggest dictionary word)

run :: Int -> Integer
run n = checksum (map ord (unlines (zipWith (describeWord dictionary) [1 .. n] text)))
  where
    dictionary = countWords (normalise corpus)
    text = zipWith misspell (randoms 7) (cycle (normalise corpus))
