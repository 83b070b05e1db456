-- | Queries over tables that are read from text, where a row is an association list of strings.
module Relations (run) where

import Data.Char (ord)
import Data.Function (on)
import Data.List (groupBy, intercalate, nub, sortOn)
import Data.Maybe (fromMaybe)
import Random

type Row = [(String, String)]

data Query
  = Table String
  | Select (Row -> Bool) Query
  | Project [String] Query
  | Join Query Query
  | Total String String Query

getField :: String -> Row -> String
getField name = fromMaybe "" . lookup name

readTable :: String -> [Row]
readTable text = case map words (lines text) of
  header : rows -> map (zip header) rows
  [] -> []

evaluate :: [(String, [Row])] -> Query -> [Row]
evaluate tables (Table name) = fromMaybe [] (lookup name tables)
evaluate tables (Select test query) = filter test (evaluate tables query)
evaluate tables (Project names query) = nub (map (filter ((`elem` names) . fst)) (evaluate tables query))
evaluate tables (Join left right) =
  [ a ++ [field | field <- b, field `notElem` a]
  | a <- evaluate tables left, b <- others, and [maybe True (== x) (lookup name b) | (name, x) <- a] ]
  where others = evaluate tables right
evaluate tables (Total key column query) =
  [ [(key, getField key (head rows)), (column, show (sum [read (getField column row) :: Int | row <- rows]))]
  | rows <- groupBy ((==) `on` getField key) (sortOn (getField key) (evaluate tables query)) ]

formatRows :: [Row] -> String
formatRows rows = unlines [intercalate " | " [name ++ "=" ++ pad x | (name, x) <- row] | row <- rows]
  where pad x = replicate (10 - length x) ' ' ++ x

generateTables :: Int -> [(String, [Row])]
generateTables seed =
  [ table "customers" "customer city" [["c" ++ show i, pick cities r] | (i, r) <- zip [0 .. 29 :: Int] numbers]
  , table "products" "product colour" [["p" ++ show i, pick colours r] | (i, r) <- zip [0 .. 19 :: Int] numbers]
  , table "orders" "customer product amount"
      [['c' : show (r `mod` 30), 'p' : show (r `div` 30 `mod` 20), show (r `mod` 97)] | r <- take 120 numbers] ]
  where
    numbers = randoms seed
    table name header rows = (name, readTable (unlines (header : map unwords rows)))
    pick xs r = xs !! (r `mod` length xs)
    cities = words "Lisbon Leeds Lyon Oslo Osaka Quito"
    colours = words "red green blue grey"

queries :: [Query]
queries =
  [ Total "city" "amount" (Join (Table "orders") (Table "customers"))
  , Project ["city", "colour"] (Table "orders" `Join` Table "products" `Join` Table "customers")
  , Total "product" "amount" (Select ((/= "red") . getField "colour") (Join (Table "products") (Table "orders"))) ]

run :: Int -> Integer
run n = checksum [ord c | seed <- [1 .. n], c <- concatMap (formatRows . evaluate (generateTables seed)) queries]
