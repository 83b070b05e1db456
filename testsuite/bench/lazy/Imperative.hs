-- | Parses and interprets an imperative language, with hand-written parser and state monads.
module Imperative (run) where

import Control.Applicative
import Control.Monad
import Data.Char (isAlpha, isDigit)
import Random

newtype Parser a = Parser { parse :: [String] -> [(a, [String])] }

instance Functor Parser where fmap = liftM
instance Applicative Parser where
  pure x = Parser (\input -> [(x, input)])
  (<*>) = ap
instance Monad Parser where
  p >>= f = Parser (\input -> concat [parse (f x) rest | (x, rest) <- parse p input])
instance Alternative Parser where
  empty = Parser (const [])
  p <|> q = Parser (\input -> take 1 (parse p input ++ parse q input))

newtype StateT s m a = StateT { runStateT :: s -> m (a, s) }

instance Monad m => Functor (StateT s m) where fmap = liftM
instance Monad m => Applicative (StateT s m) where
  pure x = StateT (\s -> return (x, s))
  (<*>) = ap
instance Monad m => Monad (StateT s m) where
  m >>= f = StateT (\s -> runStateT m s >>= \(x, next) -> runStateT (f x) next)

data Expression = Literal Int | Variable String | Binary String Expression Expression
data Statement
  = Assign String Expression | Print Expression
  | While Expression [Statement] | If Expression [Statement] [Statement]

satisfy :: (String -> Bool) -> Parser String
satisfy test = Parser (\input -> [(token, drop 1 input) | token <- take 1 input, test token])

symbol :: String -> Parser String
symbol = satisfy . (==)

expression :: Parser Expression
expression = foldr level atom [["<", "=="], ["+", "-"], ["*", "/", "%"]]
  where
    level names operand = foldl (\left (name, right) -> Binary name left right)
      <$> operand <*> many ((,) <$> satisfy (`elem` names) <*> operand)
    atom = Literal . read <$> satisfy (all isDigit) <|> Variable <$> satisfy (all isAlpha)

statement :: Parser Statement
statement = While <$> (symbol "while" *> expression) <*> block
  <|> If <$> (symbol "if" *> expression) <*> block <*> (symbol "else" *> block)
  <|> Print <$> (symbol "print" *> expression)
  <|> Assign <$> satisfy (all isAlpha) <* symbol ":=" <*> expression
  where block = symbol "{" *> many statement <* symbol "}"

data Memory = Memory { variables :: [(String, Int)], output :: [Int] }

class Monad m => Machine m where
  load :: String -> m Int
  store :: String -> Int -> m ()
  emit :: Int -> m ()
  failWith :: String -> m a

newtype Interpreter a = Interpreter { unwrap :: StateT Memory (Either String) a }

instance Functor Interpreter where fmap = liftM
instance Applicative Interpreter where
  pure = Interpreter . pure
  (<*>) = ap
instance Monad Interpreter where
  m >>= f = Interpreter (unwrap m >>= unwrap . f)

accessMemory :: (Memory -> (a, Memory)) -> Interpreter a
accessMemory f = Interpreter (StateT (Right . f))

instance Machine Interpreter where
  load name = accessMemory (\m -> (lookup name (variables m), m)) >>= maybe (failWith ("unbound " ++ name)) return
  store name x = accessMemory (\m -> ((), m { variables = (name, x) : filter ((/= name) . fst) (variables m) }))
  emit x = accessMemory (\m -> ((), m { output = x : output m }))
  failWith message = Interpreter (StateT (const (Left message)))

operators :: [(String, Int -> Int -> Int)]
operators = [("+", (+)), ("-", (-)), ("*", (*)), ("/", div), ("%", mod), ("<", test (<)), ("==", test (==))]
  where test relation x y = fromEnum (relation x y)

evaluate :: Machine m => Expression -> m Int
evaluate (Literal x) = return x
evaluate (Variable name) = load name
evaluate (Binary name left right) = case lookup name operators of
  Just operator -> liftM2 operator (evaluate left) (evaluate right)
  Nothing -> failWith ("unknown operator " ++ name)

execute :: Machine m => Statement -> m ()
execute (Assign name value) = evaluate value >>= store name
execute (Print value) = evaluate value >>= emit
execute (If test yes no) = evaluate test >>= \x -> mapM_ execute (if x /= 0 then yes else no)
execute loop@(While test body) = do
  x <- evaluate test
  when (x /= 0) (mapM_ execute body >> execute loop)

writeSource :: Int -> String
writeSource start = unlines
  [ "first := " ++ show start ++ " next := first"
  , "while next < first + 3 { value := next steps := 0"
  , "  while 1 < value {"
  , "    if value % 2 == 0 { value := value / 2 } else { value := 3 * value + 1 }"
  , "    steps := steps + 1 }"
  , "  print steps next := next + 1 }" ]

interpret :: String -> [Int]
interpret source = case parse (many statement) (words source) of
  [(program, [])] -> either error (output . snd) (runStateT (unwrap (mapM_ execute program)) (Memory [] []))
  _ -> error "interpret: syntax error"

run :: Int -> Integer
run n = checksum (concatMap (interpret . writeSource) [1 .. n])
