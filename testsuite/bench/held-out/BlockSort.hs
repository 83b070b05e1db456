-- | Compression by the Burrows-Wheeler transform, move-to-front, run lengths and Elias codes.
module BlockSort (run) where

import Data.Array
import Data.Char (ord)
import Data.List (delete, elemIndex, group, mapAccumL, sort, tails, unfoldr)
import Data.Maybe (fromJust)
import Random

alphabet :: String
alphabet = "\0 " ++ ['a' .. 'z']

-- | The terminator sorts first, so sorting the suffixes also sorts the rotations.
transform :: String -> String
transform text = map snd (sort (zip (tails text) ('\0' : text)))

invert :: String -> String
invert column = takeWhile (/= '\0') (follow (snd (table ! 0)))
  where
    table = listArray (0, length column - 1) (sort (zip column [0 ..]))
    follow index = let (c, next) = table ! index in c : follow next

moveToFront :: String -> [Int]
moveToFront = snd . mapAccumL (\order c -> (c : delete c order, fromJust (elemIndex c order))) alphabet

moveBack :: [Int] -> String
moveBack = snd . mapAccumL (\order i -> let c = order !! i in (c : delete c order, c)) alphabet

encodeRuns :: [Int] -> [Int]
encodeRuns xs = concat [[head same + 1, length same] | same <- group xs]

decodeRuns :: [Int] -> [Int]
decodeRuns (x : count : rest) = replicate count (x - 1) ++ decodeRuns rest
decodeRuns _ = []

encodeNumber :: Int -> [Bool]
encodeNumber x = map (const False) (tail bits) ++ bits
  where bits = reverse (map odd (takeWhile (> 0) (iterate (`div` 2) x)))

decodeNumber :: [Bool] -> Maybe (Int, [Bool])
decodeNumber [] = Nothing
decodeNumber bits = Just (foldl (\x bit -> 2 * x + fromEnum bit) 0 digits, rest)
  where
    (zeros, remainder) = span not bits
    (digits, rest) = splitAt (length zeros + 1) remainder

roundTrip :: Int -> [Int]
roundTrip seed = length bits : map ord (invert (moveBack (decodeRuns (unfoldr decodeNumber bits))))
  where
    vocabulary = words "in on at block sorting brings similar contexts together and runs become longer"
    text = unwords [vocabulary !! (r `mod` length vocabulary) | r <- take 300 (randoms seed)]
    bits = concatMap encodeNumber (encodeRuns (moveToFront (transform text)))

run :: Int -> Integer
run n = checksum (concatMap roundTrip [1 .. n])
