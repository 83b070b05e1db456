-- | Symbolic differentiation, with simplification to a fixed point.
module Algebra (run) where

data Expr = Const Integer | Var Char | Expr :+ Expr | Expr :* Expr | Power Expr Integer
          | Sin Expr | Cos Expr | Log Expr
  deriving (Eq, Ord)

infixl 6 :+
infixl 7 :*

derive :: Char -> Expr -> Expr
derive x expr = case expr of
  Const _ -> Const 0
  Var y -> Const (if x == y then 1 else 0)
  a :+ b -> derive x a :+ derive x b
  a :* b -> derive x a :* b :+ a :* derive x b
  Power a n -> Const n :* Power a (n - 1) :* derive x a
  Sin a -> Cos a :* derive x a
  Cos a -> Const (-1) :* Sin a :* derive x a
  Log a -> Power a (-1) :* derive x a

descend :: (Expr -> Expr) -> Expr -> Expr
descend f expr = case expr of
  a :+ b -> f a :+ f b
  a :* b -> f a :* f b
  Power a n -> Power (f a) n
  Sin a -> Sin (f a)
  Cos a -> Cos (f a)
  Log a -> Log (f a)
  _ -> expr

rewrite :: Expr -> Expr
rewrite (Const a :+ Const b) = Const (a + b)
rewrite (Const 0 :+ a) = a
rewrite (a :+ b) | a == b = Const 2 :* a
                 | b < a = b :+ a
rewrite (Const a :* Const b) = Const (a * b)
rewrite (Const 0 :* _) = Const 0
rewrite (Const 1 :* a) = a
rewrite (Const a :* (Const b :* c)) = Const (a * b) :* c
rewrite (a :* b) | a == b = Power a 2
                 | b < a = b :* a
rewrite (Power _ 0) = Const 1
rewrite (Power a 1) = a
rewrite (Power (Power a m) n) = Power a (m * n)
rewrite expr = expr

simplify :: Expr -> Expr
simplify expr = if next == expr then expr else simplify next
  where
    next = pass expr
    pass = rewrite . descend pass

size :: Expr -> Int
size expr = 1 + case expr of
  a :+ b -> size a + size b
  a :* b -> size a + size b
  Power a _ -> size a
  Sin a -> size a
  Cos a -> size a
  Log a -> size a
  _ -> 0

-- | The total size of six mixed derivatives of each of n functions.
run :: Int -> Integer
run n = toInteger (sum [size (foldr (\v -> simplify . derive v) (function k) "xyxxyx") | k <- [1 .. toInteger n]])
  where
    function k = Sin (Const k :* x :* y) :* Log (Power x (2 + k `mod` 5) :+ y) :+ Power (Cos (x :+ y)) k
    (x, y) = (Var 'x', Var 'y')
