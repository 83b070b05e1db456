{-# LANGUAGE CApiFFI #-}
import Control.Exception
import Control.Shift
import Foreign hiding (shift)
import Foreign.C
import System.Mem (performGC)

type Order = Ptr CInt -> Ptr CInt -> IO CInt
type Mixed = Int8 -> Word16 -> Float -> Double -> Bool -> Char -> Int32 -> Word8 -> Int -> IO Float

foreign import ccall unsafe "cos" cosine :: Double -> Double
foreign import ccall "qsort" qsort :: Ptr CInt -> CSize -> CSize -> FunPtr Order -> IO ()
foreign import ccall "wrapper" wrapOrder :: Order -> IO (FunPtr Order)
foreign import ccall "wrapper" wrapMixed :: Mixed -> IO (FunPtr Mixed)
foreign import ccall "wrapper" wrapAction :: IO () -> IO (FunPtr (IO ()))
foreign import ccall "dynamic" callAction :: FunPtr (IO ()) -> IO ()
foreign import ccall "dynamic" callNegate :: FunPtr (Int8 -> Int8) -> Int8 -> Int8
foreign import ccall "&negate_byte" negateByte :: FunPtr (Int8 -> Int8)
foreign import ccall "&counter" counter :: Ptr CInt
foreign import ccall "&count_finalizer" countFinalizer :: FinalizerPtr ()
foreign import ccall "call_mixed" callMixed :: FunPtr Mixed -> IO Float
foreign import ccall "call_exports" callExports :: IO CInt
foreign import ccall "release" release :: StablePtr a -> FunPtr b -> IO ()
foreign import capi "limits.h value INT_MAX" intMax :: CInt
foreign import capi "ctype.h toupper" upper :: CInt -> CInt

foreign export ccall triple :: CInt -> CInt
foreign export ccall "is_even" isEven :: Int -> IO Bool

triple :: CInt -> CInt
triple = (* 3)

isEven :: Int -> IO Bool
isEven n = even n <$ performGC

main :: IO ()
main = do
  print (cosine 0, callNegate negateByte 5, intMax, upper 97)
  order <- wrapOrder (\a b -> (-) <$> peek a <*> peek b)
  withArrayLen [3, 1, 2] $ \n array -> qsort array (fromIntegral n) 4 order >> peekArray n array >>= print
  freeHaskellFunPtr order
  mixed <- wrapMixed (\a b c d e f g h i -> 2.5 <$ print (a, b, c, d, e, f, g, h, i))
  callMixed mixed >>= print
  newStablePtr () >>= (`release` mixed)
  callExports >>= print
  reset . callAction =<< wrapAction (shift (\_ -> pure ()) `catch` \e -> print (e :: ContinuationError))
  newForeignPtr countFinalizer nullPtr >>= finalizeForeignPtr
  peek counter >>= print
