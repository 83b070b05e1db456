-- | Prints expressions with the pretty package, and reads them back with parser combinators.
module Parser (run) where

import Control.Applicative
import Control.Monad (ap, liftM)
import Data.Char (digitToInt, isDigit, isSpace)
import Text.PrettyPrint (Doc, char, int, nest, parens, render, sep, (<+>))

newtype Parser a = Parser {parse :: String -> [(a, String)]}

instance Functor Parser where fmap = liftM
instance Applicative Parser where
  pure x = Parser (\input -> [(x, input)])
  (<*>) = ap
instance Monad Parser where
  p >>= f = Parser (\input -> concat [parse (f x) rest | (x, rest) <- parse p input])
instance Alternative Parser where
  empty = Parser (const [])
  p <|> q = Parser (\input -> take 1 (parse p input ++ parse q input))

satisfy :: (Char -> Bool) -> Parser Char
satisfy predicate = Parser (\input -> [(c, rest) | c : rest <- [input], predicate c])

token :: Parser a -> Parser a
token p = p <* many (satisfy isSpace)

expression :: Parser Int
expression = chain '+' (+) (chain '*' (*) factor)
  where
    chain sign f p = foldl (\a b -> f a b `mod` 1000003) <$> p <*> many (symbol sign *> p)
    factor = symbol '(' *> expression <* symbol ')' <|> token (decimal <$> some (satisfy isDigit))
    decimal = foldl (\total digit -> total * 10 + digitToInt digit) 0
    symbol = token . satisfy . (==)

document :: Int -> Int -> Doc
document 0 seed = int (seed `mod` 1000)
document depth seed = parens (sep [part 1, nest 2 (char (if even seed then '+' else '*') <+> part 2)])
  where part k = document (depth - 1) (seed * 3 + k)

run :: Int -> Integer
run n = toInteger (sum [value | seed <- [1 .. n], (value, "") <- parse expression (render (document 7 seed))])
