-- | Writes records as JSON through a class, then lexes and parses the text, and queries it.
module Json (run) where

import Control.Applicative
import Control.Monad.State
import Data.Char (isAlpha, isDigit, isSpace, ord)
import Data.List (intersperse)

import Random (checksum, randoms)

data Json = Null | Boolean Bool | Number Int | Text String | Array [Json] | Object [(String, Json)]

class ToJson a where toJson :: a -> Json
instance ToJson Int where toJson = Number
instance ToJson Bool where toJson = Boolean
instance ToJson a => ToJson [a] where toJson = Array . map toJson
instance ToJson a => ToJson (Maybe a) where toJson = maybe Null toJson

data Order = Order {customer :: String, paid :: Bool, discount :: Maybe Int, prices :: [Int], parts :: [Order]}

instance ToJson Order where
  toJson o = Object [ ("customer", Text (customer o)), ("paid", toJson (paid o)), ("discount", toJson (discount o))
                    , ("prices", toJson (prices o)), ("parts", toJson (parts o)) ]

render :: Json -> ShowS
render json = case json of
  Null -> showString "null"
  Boolean b -> showString (if b then "true" else "false")
  Number n -> shows n
  Text s -> shows s
  Array items -> enclose '[' ']' (map render items)
  Object fields -> enclose '{' '}' [shows key . showString ": " . render v | (key, v) <- fields]
  where enclose open close items = showChar open . foldr (.) id (intersperse (showString ", ") items) . showChar close

data Token = Sign Char | Word String | Quoted String | Digits Int deriving Eq

tokens :: String -> [Token]
tokens [] = []
tokens input@(c : rest)
  | isSpace c = tokens rest
  | isDigit c = run' (Digits . foldl (\n d -> n * 10 + ord d - ord '0') 0) isDigit
  | isAlpha c = run' Word isAlpha
  | c == '"' = let (text, after) = break (== '"') rest in Quoted text : tokens (drop 1 after)
  | otherwise = Sign c : tokens rest
  where run' make predicate = let (text, after) = span predicate input in make text : tokens after

type Parser = StateT [Token] Maybe

next :: Parser Token
next = StateT (\input -> case input of [] -> Nothing; t : ts -> Just (t, ts))

value :: Parser Json
value = next >>= \token -> case token of
  Digits n -> pure (Number n)
  Quoted s -> pure (Text s)
  Word w -> lift (lookup w [("null", Null), ("true", Boolean True), ("false", Boolean False)])
  Sign '[' -> Array <$> separated value <* sign ']'
  Sign '{' -> Object <$> separated field <* sign '}'
  Sign _ -> empty
  where
    sign c = next >>= \token -> if token == Sign c then pure () else empty
    separated p = (:) <$> p <*> many (sign ',' *> p) <|> pure []
    field = do { Quoted key <- next; sign ':'; (,) key <$> value }

total :: Json -> Int
total (Number n) = n
total (Text s) = length s
total (Array items) = sum (map total items)
total (Object fields) = sum [total v | (key, v) <- fields, key /= "discount"]
total _ = 0

order :: Int -> Int -> Order
order depth seed = Order ("customer " ++ show seed) (even seed) (if seed `mod` 3 == 0 then Just seed else Nothing)
                         (take 6 (randoms seed)) [order (depth - 1) r | depth > 0, r <- take 3 (randoms (seed + 1))]

run :: Int -> Integer
run n = checksum [maybe (error "bad JSON") total (decode (render (toJson (order 3 k)) "")) | k <- [1 .. n]]
  where decode = evalStateT value . tokens
