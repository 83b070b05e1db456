{-# LANGUAGE BangPatterns, GADTs, MagicHash, UnboxedSums, UnboxedTuples #-}
-- Cases where GHC's STG is less strictly typed than Reprise's, and names and literals that need escaping.
import GHC.Exts
import Unsafe.Coerce (unsafeCoerce)

type Slots = (# Int# | Addr# | (# Float#, Addr# #) | Double# | String #)

make :: Int -> Slots
make 0 = (# 7# | | | | #)
make 1 = (# | "address"# | | | #)
make 2 = (# | | (# 1.5#, "pair"# #) | | #)
make 3 = (# | | | -2.5## | #)
make _ = (# | | | | "boxed" #)
{-# NOINLINE make #-}

data Stored = Stored Slots (# #) !Integer

describe :: Stored -> String
describe (Stored slots _ _) = case slots of
  (# n | | | | #) -> show (I# n)
  (# | a | | | #) -> unpackCString# a
  (# | | (# _, a #) | | #) -> unpackCString# a
  (# | | | d | #) -> show (D# d)
  (# | | | | s #) -> s
{-# NOINLINE describe #-}

data Witness a where
  IsInt :: Witness Int
  Holds :: Int -> Witness Bool

witnessed :: Witness a -> a
witnessed IsInt = 1
witnessed (Holds n) = n > 0
{-# NOINLINE witnessed #-}

-- Its error is a pointer where the other branch has a word.
checked :: Int# -> Int#
checked 0# = case errorWithoutStackTrace "zero" of I# n -> n
checked n = n
{-# NOINLINE checked #-}

isNull :: Addr# -> Bool
isNull a = isTrue# (eqAddr# a nullAddr#)
{-# NOINLINE isNull #-}

data Größe = Größe :+ Größe | Ω deriving Show

join, once, (\\) :: Int -> Int
join = (+ 1)
once = (* 2)
(\\) = negate
{-# NOINLINE join #-}
{-# NOINLINE once #-}
{-# NOINLINE (\\) #-}

-- The thunk that is not needed takes the value for one of another type.
firstOrNext :: Bool -> Any -> Int
firstOrNext isPair !value = choose isPair (fst (unsafeCoerce value)) (unsafeCoerce value + 1)
{-# NOINLINE firstOrNext #-}

choose :: Bool -> Int -> Int -> Int
choose first a b = if first then a else b
{-# NOINLINE choose #-}

main :: IO ()
main = do
  mapM_ (\n -> putStrLn (describe (Stored (make n) (# #) 0))) [0 .. 4]
  print (witnessed IsInt, map witnessed (map Holds [0, 1]), I# (checked 3#))
  print (isNull nullAddr#, isNull "x"#)
  print (Ω :+ Ω, join (once ((\\) 2)))
  print (1e400 :: Double, 5e-324 :: Double, 0.1 :: Float, minBound :: Int, maxBound :: Word, "\0\255\1234\"`\\")
  print (firstOrNext False (unsafeCoerce (5 :: Int)), firstOrNext True (unsafeCoerce (1 :: Int, 'x')))
